"""The cells of example/quick.ipynb, run in order on the stand-in GPU."""

import html
import json
import sys
import types

import pytest

from synthetic import ROOT, STUDY

NOTEBOOK = json.loads((ROOT / "example/quick.ipynb").read_text())
CELLS = {cell["id"]: cell for cell in NOTEBOOK["cells"] if cell["cell_type"] == "code"}


def execute(cells, **settings):
    names = {}
    for name in cells:
        exec("".join(CELLS[name]["source"]), names)
        names |= settings
    return names


@pytest.fixture
def in_the_checkout(machine, monkeypatch):
    jupyter = {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}
    for name, value in (machine.environment | jupyter).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("REDUCTION_LAB_OWN_ENVIRONMENT", "1")
    monkeypatch.chdir(ROOT / "example")
    return machine


def test_it_stores_no_output():
    assert all(not cell["outputs"] and not cell["execution_count"] for cell in CELLS.values())


@pytest.mark.integration
def test_it_measures_then_shows_and_downloads_the_report(in_the_checkout, monkeypatch, capsys):
    in_the_checkout.add_study(
        text=STUDY.replace("id: faster\n", "id: faster\n    source: harris\n")
    )
    downloads = []
    colab = types.SimpleNamespace(files=types.SimpleNamespace(download=downloads.append))
    monkeypatch.setitem(sys.modules, "google.colab", colab)
    names = execute(CELLS, STUDIES=["tiny"])
    assert "This machine can measure" in capsys.readouterr().out
    assert in_the_checkout.manifest()["setup"]["scope"] == "quick"
    [page] = in_the_checkout.workspace.glob("results/reports/*/report.html")
    assert downloads == [str(page)]
    assert html.escape(page.read_text()) in names["Report"]()._repr_html_()


def test_with_no_gpu_it_stops_at_the_doctor(in_the_checkout, monkeypatch, capsys):
    monkeypatch.setenv("SYNTHETIC_GPUS", "0")
    with pytest.raises(RuntimeError, match="says why"):
        execute(["settings", "checkout", "doctor"], python=sys.executable)
    assert "It lacks: GPU" in capsys.readouterr().out


def test_outside_a_checkout_it_needs_a_url_and_clones_once(repository, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(RuntimeError, match="Set REPOSITORY"):
        execute(["settings", "checkout"])
    names = execute(["settings", "checkout", "checkout"], REPOSITORY=repository.as_uri())
    assert (names["checkout"] / "reproduce").is_file()


@pytest.mark.integration
def test_with_no_ensurepip_it_makes_an_environment_with_pip(package_index, tmp_path, monkeypatch):
    (tmp_path / "reproduce").touch()
    (tmp_path / "requirements.txt").write_text("filelock\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "ensurepip", None)
    names = execute(["settings", "checkout", "python"])
    found = names["run"](names["python"], "-Ic", "import filelock, pip; print(pip, filelock)")
    assert found.count(str(tmp_path / "build/notebook")) == 2
