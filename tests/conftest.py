import contextlib
import shutil
import subprocess
import sys

import filelock
import pytest

import synthetic
from reduction_lab.importing import import_files
from reduction_lab.machine import cards
from reduction_lab.store import load_results, run_folders
from reduction_lab.study import outline, validation

SLOWEST = [
    "compiled",
    "ops_package",
    "described_cards",
    "wheel",
    "slurm",
    "kernels_on_a_cpu",
    "rebuilding",
    "measuring",
    "workflow",
    "docs",
]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The slowest files start first, so that no core is left waiting for one at the end."""
    for item in items:
        if {"gpu", "browser"} & {*item.fixturenames} or item.get_closest_marker("matrix"):
            item.add_marker(pytest.mark.integration)
    places = {f"test_{name}": place for place, name in enumerate(SLOWEST)}
    items.sort(key=lambda item: places.get(item.path.stem, len(places)))


@pytest.fixture(scope="session")
def tools(tmp_path_factory):
    if not shutil.which("g++"):
        pytest.skip("the synthetic GPU needs g++")
    return synthetic.make_tools(tmp_path_factory.mktemp("tools"))


@pytest.fixture
def machine(tools, tmp_path):
    made = synthetic.Machine(tools, tmp_path / "a work space")
    made.add_study()
    return made


@pytest.fixture(scope="session")
def _measured_once(tools, tmp_path_factory):
    made = synthetic.Machine(tools, tmp_path_factory.mktemp("measured") / "a work space")
    made.add_study()
    return made, made.run("measure", "tiny")


@pytest.fixture
def measured(_measured_once, machine):
    """A machine with one finished run of the tiny study. `first` is what measuring printed."""
    original, machine.first = _measured_once
    shutil.copytree(original.workspace / "results", machine.workspace / "results")
    return machine


@pytest.fixture(scope="session")
def gpu():
    try:
        return cards.visible_devices()[0]
    except cards.NoGpu as why:
        pytest.skip(str(why))


@pytest.fixture(autouse=True)
def _one_test_on_the_card(request, tmp_path_factory):
    """Workers take turns, or one's kernels would be in another's times."""
    shares = "gpu" in request.fixturenames and hasattr(request.config, "workerinput")
    lock = tmp_path_factory.getbasetemp().parent / "gpu.lock"
    with filelock.FileLock(lock) if shares else contextlib.nullcontext():
        yield


@pytest.fixture
def real_machine(gpu, tmp_path):
    """This machine's own card and tools, and an empty workspace."""
    return synthetic.Machine(None, tmp_path / "a work space")


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """For calls into the package itself."""
    folder = tmp_path / "a work space"
    (folder / "experiments/studies").mkdir(parents=True, exist_ok=True)
    monkeypatch.setenv("REDUCTION_LAB_WORKSPACE", str(folder))
    return folder


@pytest.fixture
def read(workspace, tmp_path):
    """Imports some text or bytes as a file."""

    def read(content, **options):
        path = tmp_path / "pasted.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return import_files([path], **options)

    return read


@pytest.fixture(scope="session")
def newest():
    """Each study's newest published result on each card, and those that the text quotes."""
    return load_results.load_published(run_folders.published_runs(), validation.load())


@pytest.fixture(scope="session")
def quoted(newest):
    """Only the runs that the outline names. No other run can fail a test that uses this."""
    return [result for result in newest if f"{result.gpu}/{result.run}" in outline.read().runs]


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """The tracked files as they are now, committed."""
    if not (synthetic.ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    folder = tmp_path_factory.mktemp("repository")
    tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=synthetic.ROOT, text=True)
    for name in tracked.split("\0"):
        if name and (synthetic.ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(synthetic.ROOT / name, folder / name, follow_symlinks=False)
    git = ["git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message=Test"]):
        subprocess.run([*git, *step], check=True, capture_output=True)
    return folder


@pytest.fixture(scope="session")
def package_index(tmp_path_factory):
    fetch = [sys.executable, "-m", "pip", "download", "--no-deps", "--retries=0", "hatchling"]
    if subprocess.run(fetch, cwd=tmp_path_factory.mktemp("index"), capture_output=True).returncode:
        pytest.skip("pip reaches no package index")
