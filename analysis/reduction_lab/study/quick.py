"""The part of a study that `measure --quick` takes: what decides the claims that have a source."""

from reduction_lab.core.device import Device
from reduction_lab.study import pairing
from reduction_lab.study.cases import Case
from reduction_lab.study.schema import Study


def narrowed(study: Study) -> Study:
    """Anything else would be worked out from some of its cases, and pass for the whole."""
    claims = [claim for claim in study.claims if claim.source != "ours"]
    kept = {claim.id for claim in claims}
    figures = [f for f in study.figures if f.answered_by and kept.issuperset(f.answered_by)]
    return study.model_copy(
        update={
            "claims": claims,
            "figures": figures,
            "numbers": {},
            "tables": [],
            "modelled": False,
        }
    )


def deciding(study: Study, cases: list[Case], device: Device) -> list[Case]:
    """With an A/A twin: the study's own, if its case is among them."""
    bound = (pairing.bind(effect, cases, device) for effect in pairing.effects_of(study).values())
    wanted = {case for names in bound for own in names.values() for case in own}
    kept = [case for case in cases if case in wanted]
    twins = [case.twin() for case in kept if case.timed]
    return kept + ([twin for twin in twins if twin in cases] or twins[:1])
