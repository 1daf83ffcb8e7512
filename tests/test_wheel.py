"""The installed package, from a wheel and from a git URL, far from any checkout."""

import shutil
import subprocess
import sys

import pytest

import synthetic

pytestmark = pytest.mark.integration


def call(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def contents(*folders):
    return {path: path.stat().st_mtime_ns for folder in folders for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def venv(package_index, tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    call(sys.executable, "-I", "-m", "venv", folder)
    return folder


@pytest.fixture(scope="module")
def package(request, repository, venv, tmp_path_factory):
    """The package's folder. The second install keeps the dependencies of the first."""
    pip = [venv / "bin/python", "-I", "-m", "pip"]
    source = f"git+{repository.as_uri()}"
    if request.param == "wheel":
        dist = tmp_path_factory.mktemp("dist")
        call(*pip, "wheel", "--no-deps", "--wheel-dir", dist, repository)
        [source] = dist.glob("*.whl")
    # Most of the dependencies' files are never imported.
    call(*pip, "install", "--no-compile", "--constraint", repository / "requirements.txt", source)
    [folder] = venv.glob("lib/*/site-packages/reduction_lab")
    call(pip[0], "-m", "compileall", "-q", folder)
    yield folder
    call(*pip, "uninstall", "--yes", "reduction-lab")
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def user(package, venv, tools, tmp_path):
    """A machine in an empty folder, which must be the only place that changes."""
    machine = synthetic.Machine(tools, tmp_path / "an empty folder")
    machine.command = [venv / "bin/reduction-lab"]
    elsewhere = {name: tmp_path / name for name in ("HOME", "TMPDIR")}
    for folder in elsewhere.values():
        folder.mkdir()
    unset = ("PYTHON", "REDUCTION_LAB_WORKSPACE", "XDG_", "MPL")
    kept = {
        name: value for name, value in machine.environment.items() if not name.startswith(unset)
    }
    machine.environment = kept | {name: str(folder) for name, folder in elsewhere.items()}
    before = contents(package)
    machine.strays = lambda: contents(package, *elsewhere.values()).items() ^ before.items()
    return machine


@pytest.mark.parametrize("package", ["wheel"], indirect=True)
def test_the_main_job_measures_every_shipped_study(user, repository):
    report = user.run().stdout.split("Report: ")[1].strip()
    shipped = {path.stem for path in repository.glob("experiments/studies/*.yaml")}
    assert user.manifest()["studies"].keys() == shipped
    assert (user.workspace / report).resolve().is_relative_to(user.workspace)
    assert "NVIDIA Synthetic" in (user.workspace / report).read_text()
    assert not user.strays()


@pytest.mark.parametrize("package", ["git"], indirect=True)
def test_a_new_ablation_is_measured(user):
    user.run("new", "mine")
    user.run("measure", "mine", "--processes", "2")
    assert "kernels/mine.cu" in user.manifest()["studies"]["mine"]["sources"]
    assert not user.strays()


@pytest.mark.matrix
@pytest.mark.parametrize("package", ["git"], indirect=True)
def test_without_a_gpu_it_says_so_and_builds_the_paper(user):
    assert "No GPU" in user.run(SYNTHETIC_GPUS="0").stderr
    assert (user.workspace / "paper/paper.pdf").read_bytes().startswith(b"%PDF")
    assert (user.workspace / "figures/summary.csv").exists()
    assert list(user.workspace.glob("figures/*.svg"))
    assert not user.strays()
