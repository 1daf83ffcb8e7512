"""The paper and the README follow the data, and say when a sentence no longer does."""

import copy
import dataclasses
import html
import json
import re
import shutil

import pandas as pd
import pytest
import typst

from reduction_lab.core import wording
from reduction_lab.measure import lane_traces
from reduction_lab.render.pages import page_data, paper
from reduction_lab.store import load_results, run_folders
from reduction_lab.study import study_files, validation
from reduction_lab.study.quantities import COUNTERS
from synthetic import ROOT, STUDY

HOSTILE = "=#panic() $x$ <b>a/b</b> `id` *_"


@pytest.fixture(scope="module")
def _published(quoted):
    return page_data.for_the_paper(quoted, lane_traces.kept())


@pytest.fixture
def data(_published):
    return copy.deepcopy(_published)


FIGURES = {path.name: path.read_bytes() for path in ROOT.glob("figures/*.svg")}
BLANK = b'<svg xmlns="http://www.w3.org/2000/svg" width="4" height="1"/>'


def flagged(data, workspace):
    """What the paper's build reports, and the generated Markdown. Blank figures set far sooner."""
    names = [
        figure["file"] for own in data["studies"].values() for figure in own["figures"].values()
    ]
    done = paper.typeset(data, dict.fromkeys([*FIGURES, *names], BLANK))
    return "".join(f"{line}\n" for line in done.unsupported), "".join(done.parts.values())


def test_the_quoted_runs_support_every_sentence_in_at_most_12_pages(data, workspace):
    done = paper.typeset(data, FIGURES)
    assert done.unsupported == [] and done.main_pages <= 12
    assert not re.search("not (so|decided) on", "".join(done.parts.values()))


def test_the_library_page_names_its_studies_whose_kernels_have_changed(data, workspace):
    first, second = (data["gpus"][gpu] for gpu in data["featured"])
    first["edited"], second["edited"] = dict.fromkeys(["ladder", "rows", "argmax"], ("a.cu",)), {}
    parts = flagged(data, workspace)[1]
    [note] = re.findall(r"The ([\w ]*)'s figures from these studies [^:]*: (.*?)\.", parts)
    assert note == (first["name"], "`rows`, `argmax`")


def test_a_changed_verdict_flags_its_sentences(data, workspace):
    cards = data["studies"]["reduce0_vs_reduce1"]["claims"]["modulo-costs"]["on"]
    gpu = next(iter(cards))
    cards[gpu]["verdict"] = "contradicted"
    assert flagged(data, workspace)[0] == f"modulo-costs: contradicted on {gpu}\n"


def test_the_readme_counts_the_grades_after_the_stages_apart(data, workspace):
    gpu = data["featured"][0]
    for study in data["studies"].values():
        for claim in study["claims"].values():
            claim["reproduction"][gpu] = None
    grades = [("reproduced", "not reproduced"), *2 * [("not reproduced", "reproduced")]]
    for step, (unchanged, staged) in enumerate(grades, 1):
        claim = data["studies"]["ladder"]["claims"][f"ladder-step-{step}"]
        claim["reproduction"][gpu], claim["staged"][gpu]["reproduction"] = unchanged, staged
    readme = flagged(data, workspace)[1]
    assert "Of 3 published ratios of times, 1 " in readme
    assert "Of the rest, 2 are *not reproduced*." in readme
    assert "With those, 2 of the 3 are *reproduced*." in readme


def test_a_figure_whose_premise_fails_is_marked_in_the_readme(data, workspace):
    found = data["studies"]["threadfence"]["claims"]["fence-twice-as-fast"]["scaled"]
    [check, *_] = found[data["featured"][0]]["checks"]
    check["applies"] = False
    assert (
        f"With the memset, we measure {check['text']} (inconclusive)" in flagged(data, workspace)[1]
    )


def test_an_answer_that_a_featured_card_goes_against_says_so(quoted, workspace):
    def without_the_gain(result):
        times = {
            case: times * (2 if case.kernel == "reduce0_mask" else 1)
            for case, times in result.times.items()
        }
        return dataclasses.replace(result, times=times) if result.gpu == "h200" else result

    results = [without_the_gain(r) if r.name == "reduce0_vs_reduce1" else r for r in quoted]
    flags, readme = flagged(page_data.for_the_paper(results, lane_traces.kept()), workspace)
    assert "modulo-costs: its cause on h200" in flags
    assert readme.count("That is not so on the H200.") == 1


def test_a_sentence_about_one_check_follows_that_check(data, workspace):
    gpu, found = next(iter(data["studies"]["frontier"]["claims"]["tuned-beats-cub"]["on"].items()))
    found["checks"][0]["verdict"] = "inconclusive"
    assert flagged(data, workspace)[0] == f"tuned-beats-cub: inconclusive on {gpu}\n"


def test_a_number_out_of_its_range_flags_its_sentence_and_is_quoted(data, workspace):
    numbers = next(iter(data["studies"]["frontier"]["numbers"].values()))
    numbers["largest-over-cub"] = {"value": 7.77, "text": "7.77"}
    flags, readme = flagged(data, workspace)
    assert "7.77" in flags and "7.77" in readme


@pytest.mark.integration
def test_a_hostile_card_and_claim_stay_text_from_measuring_to_the_paper(machine):
    says = json.dumps(HOSTILE)
    study = STUDY.replace("says: reduce1 is faster.", f"says: {says}")
    machine.add_study(text=study.replace("title: Tiny", f"title: {says}"))
    machine.run("measure", "tiny", "--no-evidence", SYNTHETIC_NAME=HOSTILE)
    [run] = machine.runs()
    assert run.parent.name == "panic-x-b-a-b-b-id"
    [page] = machine.workspace.glob("results/**/*.html")
    assert html.escape(HOSTILE) in page.read_text() and "<b>a/b" not in page.read_text()

    machine.run("publish", run)
    machine.run("paper")  # Typst would stop at the panic, were it read as code
    assert f"<!-- {html.escape(HOSTILE)} -->" in (
        (machine.workspace / "figures/tiny-time.svg").read_text()
    )
    assert run.parent.name in set(pd.read_csv(machine.workspace / "figures/claims.csv")["gpu"])


@pytest.mark.integration
def test_a_renamed_study_keeps_one_set_of_claims_and_a_removed_one_its_results(
    workspace, monkeypatch
):
    files = study_files.by_name()
    files["rungs"] = shutil.copy(files.pop("ladder"), workspace / "experiments/studies/rungs.yaml")
    del files["load_width"]
    monkeypatch.setattr(study_files, "by_name", lambda: files)
    results = load_results.load_published(run_folders.published_runs(), validation.load())
    data = page_data.for_the_paper(results, lane_traces.kept())
    flagged(data, workspace)
    assert [name for name, own in data["studies"].items() if "ladder-step-1" in own["claims"]] == [
        "rungs"
    ]
    assert data["studies"]["load_width"]["claims"]


def test_prose_names_another_card_where_the_first_lacks_a_figure_and_a_table_does_not(
    data, workspace
):
    cards = data["studies"]["frontier"]["claims"]["tuned-beats-cub"]["on"]
    h100, h200 = (cards[gpu]["checks"][0] for gpu in data["featured"])
    h100["value"], h200["text"] = None, "7.77"
    markdown = flagged(data, workspace)[1]
    assert "sum is 7.77 (H200) times" in markdown and "toolkit's CUB | – | 7.77 |" in markdown


def as_another_card(result, counters=True):
    rows = {
        case: {key: value for key, value in row.items() if counters or key not in COUNTERS}
        for case, row in result.rows.items()
    }
    device = result.device.model_copy(update={"name": "NVIDIA A10"})
    return dataclasses.replace(result, gpu="a10", device=device, rows=rows)


def test_a_card_with_four_studies_is_credited_with_those_alone(quoted, data, workspace):
    four = ("ladder", "block_size", "load_width", "threadfence")
    theirs = [as_another_card(r, False) for r in quoted if r.gpu == "h200" and r.name in four]
    [ladder] = (result for result in theirs if result.name == "ladder")
    slow = {case: 30 / 3.5 for case in ladder.times if case.kernel == "reduce0"}
    theirs[theirs.index(ladder)] = dataclasses.replace(
        ladder, times={case: times * slow.get(case, 1) for case, times in ladder.times.items()}
    )
    ours = [result for result in quoted if result.gpu in data["featured"]]
    grown = page_data.for_the_paper([*theirs, *ours], lane_traces.kept())
    assert {**grown, "others": {}} == {**data, "others": {}}

    flags, readme = flagged(grown, workspace)
    [row] = (line for line in readme.splitlines() if "A10" in line)
    _, studies, total, modulo, *_, cub = (cell.strip() for cell in row.strip("|").split("|"))
    assert (flags, studies, modulo, cub) == ("", "4", "–", "–")
    assert re.fullmatch(r"[23]\d\.\d ≠", total)


def test_tables_of_counters_come_from_a_card_that_has_them(quoted):
    [ladder] = (result for result in quoted if (result.gpu, result.name) == ("h200", "ladder"))
    theirs = as_another_card(ladder, counters=False)
    made = page_data.gather([theirs, ladder], {})
    assert list(made["studies"]["ladder"]["tables"]["counters"]["on"]) == ["h200", "a10"]


@pytest.mark.integration
def test_the_abstract_counts_no_claim_that_only_another_card_has(quoted, workspace):
    ours = [r for r in quoted if r.name != "block_size"]
    theirs = [as_another_card(r) for r in quoted if (r.gpu, r.name) == ("h200", "block_size")]

    def abstract(results):
        shutil.copytree(ROOT / "paper", workspace, dirs_exist_ok=True)
        data = page_data.for_the_paper(results, lane_traces.kept())
        (workspace / "data.json").write_text(json.dumps(data))
        return typst.compile(workspace / "sections/abstract.typ", root=workspace, format="svg")

    assert abstract([*ours, *theirs]) == abstract(ours) != abstract(quoted)


def test_a_study_that_no_featured_card_measured_names_the_card_that_did(quoted, data, workspace):
    results = [r for r in quoted if r.gpu in data["featured"] and r.name != "rows"]
    results += [as_another_card(r) for r in quoted if (r.gpu, r.name) == ("h200", "rows")]
    moved = page_data.for_the_paper(results, lane_traces.kept())
    flags, markdown = flagged(moved, workspace)
    assert flags == "" and "faster of CUB and PyTorch | – | – |" in markdown
    assert moved["studies"]["rows"]["cards"] == ["a10"]


def test_markdown_escapes_what_it_would_interpret(data, workspace):
    data["gpus"][data["featured"][1]]["name"] = "a|b <i> $x$"
    assert r"a\|b \<i\> \$x\$" in flagged(data, workspace)[1]


@pytest.mark.parametrize(
    ("size", "text"), [(1000, "1000 B"), (1024, "1 KiB"), (23000, "22.5 KiB"), (2**32, "4 GiB")]
)
def test_sizes_read_as_people_write_them(size, text):
    assert wording.axis_value("bytes", size) == text
