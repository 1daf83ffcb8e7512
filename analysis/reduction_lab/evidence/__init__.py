"""Evidence for causes: compiled code, hardware counters and sanitizer findings.

Each stage gives one table, keyed by case. A stage that cannot run leaves its reason in the
manifest, and is tried again by the next `measure`.
"""

from pathlib import Path

from reduction_lab import runs, tables
from reduction_lab.driver import OUTCOME_TEXT, Driver
from reduction_lab.errors import LabError, progress
from reduction_lab.evidence import code, counters, sanitizer
from reduction_lab.evidence.stage import Unavailable
from reduction_lab.manifest import read_manifest
from reduction_lab.toolchain import Toolchain

STAGES = {"code": code.collect, "counters": counters.collect, "sanitizer": sanitizer.collect}


def collect(run: Path, driver: Driver, toolchain: Toolchain) -> None:
    """The caller holds the card's lock."""
    plan = driver.plan
    record = read_manifest(run).studies.get(plan.name)
    if record is None:
        return
    stored = tables.read_csv(runs.open_text(run, plan.name, record, runs.CASES), OUTCOME_TEXT)
    ran = stored[stored["status"] != "skipped"].set_index("case")
    for stage, take in STAGES.items():
        name = f"{stage}.csv"
        if name in record.files:
            taken = set(tables.read_csv(runs.open_text(run, plan.name, record, name))["case"])
            # A claim added since may need counters for more cases.
            if stage != "counters" or {c.name for c in counters.wanted(plan, ran)} <= taken:
                continue
        progress(f"{plan.device.slug}: {plan.name}: {stage}")
        try:
            table = tables.to_csv(take(driver, toolchain, ran))
        except Unavailable as gap:
            progress(f"No {stage} for {plan.name}: {gap}")
            with runs.updating(run) as manifest:
                manifest.studies[plan.name].gaps[stage] = str(gap)
            continue
        with runs.updating(run) as manifest:
            record = manifest.studies[plan.name]
            record.files |= runs.store(run, plan.name, {name: table})
            record.gaps.pop(stage, None)
    if "sanitizer.csv" in record.files:
        findings = tables.read_csv(runs.open_text(run, plan.name, record, "sanitizer.csv"))
        if faults := sanitizer.faults(stored.merge(findings, on="case").to_dict("records")):
            raise LabError("compute-sanitizer found faults:\n  " + "\n  ".join(faults))
