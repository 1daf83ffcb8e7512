import shutil

import pytest

import synthetic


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


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """For calls into the package itself."""
    folder = tmp_path / "a work space"
    (folder / "experiments/studies").mkdir(parents=True, exist_ok=True)
    monkeypatch.setenv("REDUCTION_LAB_WORKSPACE", str(folder))
    return folder
