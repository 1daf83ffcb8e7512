"""Everything that the paper, the README and the report say about results, as plain data."""

import math
from typing import Any

from reduction_lab.core import locations
from reduction_lab.core.statistics import Interval
from reduction_lab.core.wording import (
    axis_value,
    card_name,
    number,
    quoted,
    same_card,
    with_interval,
)
from reduction_lab.judge import beside_literature, cautions, claims, effects, summary
from reduction_lab.render import model_data
from reduction_lab.store.study_result import Missing, Result
from reduction_lab.study import literature, study_files
from reduction_lab.study.quantities import SANITIZERS
from reduction_lab.study.schema import Study

Data = dict[str, Any]
ONLY_SMS = (
    "At the source's scale a kernel has as many SMs as the source's card had. Bandwidth, L2, "
    "clocks and the instruction set stay today's."
)


def by_study(results: list[Result]) -> dict[str, list[Result]]:
    """In the order of the sources that they test, then our own by name."""
    order = list(literature.references())

    def rank(result: Result) -> tuple[int, str]:
        cited = [order.index(c.source) for c in result.study.claims[:1] if c.source in order]
        return (*(cited or [len(order)]), result.name)  # type: ignore[return-value]

    grouped: dict[str, list[Result]] = {}
    for result in sorted(results, key=rank):
        grouped.setdefault(result.name, []).append(result)
    return grouped


def _effect(interval: Interval) -> Data:
    return quoted(interval.estimate) | {"interval": with_interval(interval)}


def _judgement(found: claims.Judgement) -> Data:
    return {
        "verdict": found.verdict,
        "reason": found.reason,
        **_effect(found.effect),
        "timing": found.timing and _judgement(found.timing),
        "checks": [{"verdict": check.verdict, **_effect(check.effect)} for check in found.checks],
    }


def _claims(study: Study, results: list[Result]) -> Data:
    findings = {r.gpu: {found.claim.id: found for found in claims.decide(r)} for r in results}
    made = {}
    for claim in study.claims:
        own = {gpu: every[claim.id] for gpu, every in findings.items() if claim.id in every}
        made[claim.id] = {
            **claim.model_dump(include={"says", "source", "found_in", "revised", "source_card"}),
            "published": "" if claim.published is None else number(claim.published),
            "needs": claims.threshold(claim.checks[0]),
            "formula": claim.checks[0].effect,
            "on": {gpu: _judgement(found) for gpu, found in own.items()},
            "scaled": {gpu: _judgement(found.scaled) for gpu, found in own.items() if found.scaled},
            "amended": {gpu: found.amended for gpu, found in own.items() if found.amended},
        }
    return made


def _numbers(result: Result) -> Data:
    made = {}
    for name, effect in result.study.numbers.items():
        try:
            made[name] = _effect(effects.estimate(effect, result))
        except Missing:
            made[name] = {"value": None, "text": "not measured", "interval": "not measured"}
    return made


def _sanitizer(results: list[Result]) -> Data:
    """By kernel: whether it is labelled undefined, and each tool's findings."""
    kernels: Data = {}
    for result in results:
        for case, row in result.rows.items():
            if SANITIZERS[0] in row:
                seen = kernels.setdefault(case.kernel, {})
                seen["undefined"] = bool(row.get("undefined"))
                seen["excuse"] = row.get("racecheck_excuse", "")
                seen |= {tool: max(seen.get(tool, 0), int(row[tool])) for tool in SANITIZERS}
    return dict(sorted(kernels.items()))


def _literature(results: list[Result]) -> list[Data]:
    table = beside_literature.comparison_table(results)
    rows = []
    for row in table.to_dict("records"):
        sizes = [
            f"{axis}={axis_value(axis, int(row[axis]))}"
            for axis in ("n", "block", "grid")
            if not math.isnan(row[axis])
        ]
        rows.append(
            {k: row[k] for k in ("study", "source", "device", "kernel", "metric", "unit")}
            | {"setting": " ".join(sizes)}
            | {"same_card": same_card(row["device"], results[0].device.name)}
            | {k: quoted(row[k]) for k in beside_literature.COLUMNS[-6:]}
        )
    return rows


def _study(name: str, results: list[Result]) -> Data:
    study = results[0].study
    return {
        "title": study.title,
        "file": (path := study_files.by_name().get(name)) and locations.shown(path),
        "question": study.question,
        "claims": _claims(study, results),
        "numbers": {result.gpu: _numbers(result) for result in results},
        "figures": {
            figure.name: {
                "file": figure.file(name),
                "question": figure.question,
                "answered_by": figure.answered_by,
            }
            for figure in study.figures
        },
        "tables": {
            table.name: {
                "caption": table.caption,
                "on": {result.gpu: summary.study_table(table, result) for result in results},
            }
            for table in study.tables
        },
        "noise": {
            result.gpu: [
                {"case": case.name, "us": number(result.times[case].mean()), **_effect(ratio)}
                for case, ratio in cautions.twin_ratios(result).items()
            ]
            for result in results
        },
    }


def gather(results: list[Result]) -> Data:
    by_gpu: dict[str, list[Result]] = {}
    for result in results:
        by_gpu.setdefault(result.gpu, []).append(result)
    return {
        "gpus": {
            gpu: {
                **own[0].device.model_dump(exclude={"ordinal", "uuid"}),
                "name": card_name(own[0].device.name),
                "runs": sorted({result.run for result in own}),
                "setup": own[0].setup.model_dump(exclude={"card"}),
                "cases": sum(len(result.rows) for result in own),
                "sanitizer": _sanitizer(own),
                "literature": _literature(own),
                "cautions": [f"{r.name}: {said}" for r in own for said in cautions.cautions(r)],
            }
            for gpu, own in by_gpu.items()
        },
        "studies": {name: _study(name, own) for name, own in by_study(results).items()},
        "model": model_data.gather(results),
        "only_sms": ONLY_SMS,
        "references": literature.references(),
    }
