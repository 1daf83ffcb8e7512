"""reduction_lab_ops, installed away from the checkout. tests/ops/ holds what is run against it."""

import importlib.util
import os
import shutil
import subprocess
import sys

import pytest

from reduction_lab.core.version import VERSION
from reduction_lab.machine import cards
from synthetic import COMMAND, ROOT

pytestmark = pytest.mark.integration
CHECKS = {
    "torch": ["torch_checks.py", "settings_checks.py", "training_checks.py", "segment_checks.py"],
    "cupy": ["cupy_checks.py"],
}


def run(*command, folder, paths, **variables):
    paths = os.pathsep.join([*map(str, paths), os.getenv("PYTHONPATH", "")])
    environment = os.environ | {"PYTHONPATH": paths} | variables
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-8000:] + done.stderr
    return done.stdout


def passes(python, framework, folder, paths, *options):
    files = (ROOT / "tests/ops" / file for file in CHECKS[framework])
    command = [python, "-m", "pytest", "-q", "--noconftest", "-p", "no:cacheprovider", *options]
    return " passed" in run(*command, *files, folder=folder, paths=[*paths, ROOT / "tests/ops"])


@pytest.fixture(scope="module")
def site(repository, tmp_path_factory):
    """From its sdist, which must hold all that the build reads."""
    if not shutil.which("nvcc"):
        pytest.skip("no nvcc on PATH")
    made, site = tmp_path_factory.mktemp("sdist"), tmp_path_factory.mktemp("site")
    pack = f"from scikit_build_core.build import build_sdist; build_sdist({str(made)!r})"
    run(sys.executable, "-c", pack, folder=repository / "python", paths=[])
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation"]
    # -O is for the host's code, which does not run without a GPU.
    without_a_gpu = {"CUDAARCHS": "90-real", "NVCC_APPEND_FLAGS": "-O0"}
    chosen = {} if cards.can_measure() else without_a_gpu
    run(*install, "--target", site, *made.iterdir(), folder=site, paths=[], **chosen)
    return site


def test_it_installs_and_imports_with_no_gpu_or_framework(site):
    assert (site / f"reduction_lab_ops-{VERSION}.dist-info").is_dir()
    script = """
import sys, numpy, pytest, reduction_lab_ops
assert not {"torch", "cupy", "snakemake"} & sys.modules.keys()
with pytest.raises(TypeError, match="on a CUDA GPU, not a numpy.ndarray"):
    reduction_lab_ops.sum(numpy.ones(3))"""
    run(sys.executable, "-c", script, folder=site, paths=[site])


def test_its_kernels_avoid_the_fault_in_ptxas(site):
    [native] = site.glob("reduction_lab_ops/_native*.so")
    assert ": 0 of " in run(*COMMAND, "scan", native, folder=ROOT, paths=[ROOT / "analysis"])


@pytest.mark.parametrize("version", ["2.7", pytest.param("2", marks=pytest.mark.matrix)])
def test_on_pytorchs_cpu_build(version, tmp_path):
    """The oldest version that the manual names, and the newest."""
    if not shutil.which("micromamba"):
        pytest.skip("needs micromamba, to install PyTorch")
    if not (python := ROOT / f"build/torch{version}/bin/python").exists():
        packages = [f"pytorch-cpu={version}.*=cpu_generic*", "numpy", "pytest", "wrapt"]
        create = ["micromamba", "create", "--yes", "--channel=conda-forge"]
        run(*create, "--prefix", python.parents[1], *packages, folder=ROOT, paths=[])
    assert passes(python, "torch", tmp_path, [ROOT / "python"], "-p", "stand_in")


@pytest.mark.parametrize("framework", CHECKS)
def test_on_a_gpu(gpu, site, framework):
    if not importlib.util.find_spec(framework):
        pytest.skip(f"needs {framework}")
    assert passes(sys.executable, framework, site, [site])
