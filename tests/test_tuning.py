"""From searches to the library's tuning table."""

import re

import pandas as pd
import pytest

from reduction_lab.core.device import NOMINAL_DEVICE
from reduction_lab.core.errors import LabError
from reduction_lab.measure import tuning
from reduction_lab.study import kernel_files, validation
from reduction_lab.study.cases import expand


def search(*rows, architecture=80):
    table = pd.DataFrame(rows, columns=["bytes", *tuning.SHAPE, "time_us"])
    return table.assign(architecture=architecture)


def test_each_size_takes_the_shape_that_loses_least_over_the_cards():
    one = search((3072, 128, 1, 0, 4), (3072, 256, 1, 0, 4.1), (6144, 256, 8, 0, 5))
    other = search((3072, 128, 1, 0, 9), (3072, 256, 1, 0, 8), (6144, 256, 8, 0, 7))
    assert tuning.best_rows([one, other]) == [
        "{80, 4096, {256, 1, false}},\n",
        "{80, 0, {256, 8, false}},\n",
    ]


def test_a_tie_goes_to_more_blocks():
    tied = search((3072, 256, 64, 0, 100), (3072, 256, 4096, 0, 100.3), (3072, 256, 16384, 0, 102))
    assert tuning.best_rows([tied]) == ["{80, 0, {256, 4096, false}},\n"]


def test_searches_of_two_architectures_do_not_mix():
    row = (3072, 128, 1, 0, 4)
    with pytest.raises(LabError, match="different architectures"):
        tuning.best_rows([search(row), search(row, architecture=90)])


def test_speed_is_reported_on_sizes_that_the_search_never_saw():
    frontier = expand(validation.load(["frontier"])["frontier"], NOMINAL_DEVICE)
    assert not {case.bytes for case in frontier} & set(tuning.SIZES)


@pytest.mark.integration
def test_tune_writes_a_table_that_the_next_build_uses(machine, workspace):
    shipped = kernel_files.locate(tuning.TABLE).read_text()
    machine.run("tune")
    written = (workspace / tuning.TABLE).read_text()
    assert re.findall(r"^\{0,.*", written, re.M) == re.findall(r"^\{0,.*", shipped, re.M)
    assert len(re.findall(r"^\{90, 0,", written, re.M)) == 1
    machine.add_study(text="title: T\nquestion: Q\ncases: [{kernel: tuned, n: 9}]")
    machine.run("measure", "tiny", "--no-evidence", "--processes", "2")
    measured = machine.manifest()["studies"]["tiny"]["sources"][tuning.TABLE]
    assert written != shipped and measured == kernel_files.code_hash(workspace / tuning.TABLE)
