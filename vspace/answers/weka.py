"""A trace in Weka's own form, where every line has its place and nothing is filled in."""

import re
from collections.abc import Sequence

from vspace.answers.claims import Claim, Statement
from vspace.core.learner import Status
from vspace.traces.runs import Boundary, WrittenStep, doubt

HEADER = re.compile(r"\W{0,9}Initiali[sz]ing (?:Version ?Space|Find-S)\b")
_OWN_START = re.compile(r"(?m)^\ufeff?Initializing .*\n(?:S₀? = [\[{]|h₀? = )[\[⟨]\{?[#Ø]")


def is_own_trace(text: str) -> bool:
    return bool(_OWN_START.search(text)) and not text.startswith("<")


def has_wekas_form(said: Sequence[Statement], has_header: bool, is_key: bool) -> bool:
    claims = [claim for claim in said if isinstance(claim, Claim)]
    given = [claim for claim in claims if claim.gives]
    has_instances = any(map(_is_instance_line, claims))
    if is_key and given and (has_instances or not any(claim.numbers for claim in given)):
        return True
    is_plain = all(claim.is_understood or not claim.members for claim in _until_checking(claims))
    return has_header and is_plain and bool(given) and (has_instances or len(given) < 3)


def weka_steps(said: Sequence[Statement]) -> list[WrittenStep]:
    """An Instance: line starts a step, and so does a second S or G."""
    steps: list[WrittenStep] = []
    last: Claim | None = None
    for claim in _until_checking([claim for claim in said if isinstance(claim, Claim)]):
        if _is_instance_line(claim):
            steps.append(WrittenStep(claim.line, instance=claim.example))
            last = None
        elif claim.verb == "message" and steps:
            steps[-1].message = Status(claim.wording)
        elif claim.name and (claim.gives or "equals" in claim.words):
            _add(steps, claim.name, claim)
            last = claim
        elif claim.verb == "bare" and last and last.name:  # One member on each line.
            boundary = steps[-1].boundaries[last.name]
            members = (*boundary.members, *claim.members)
            steps[-1].boundaries[last.name] = boundary._replace(members=members)
    # Weka prints the last S and G once more after the trace.
    if len(steps) > 1:
        before, again = steps[-2:]
        if before.instance and again.instance is None and again.members == before.members:
            before.message = before.message or again.message
            steps.pop()
    return steps


def _is_instance_line(claim: Claim) -> bool:
    return bool(claim.example) and claim.wording == "instance :"


def _until_checking(claims: Sequence[Claim]) -> Sequence[Claim]:
    """Find-S's trace ends by looking back at the negatives."""
    end = next((i for i, c in enumerate(claims) if c.wording == "checking :"), len(claims))
    return claims[:end]


def _add(steps: list[WrittenStep], name: str, claim: Claim) -> None:
    if claim.is_broken or not claim.gives:
        raise doubt(claim.line, f"could not read this {name}. A bracket may be missing.")
    if not steps or name in steps[-1].boundaries:
        steps.append(WrittenStep(claim.line))
    is_same = claim.verb == "same" and len(steps) > 1
    members = steps[-2].members.get(name, ()) if is_same else claim.members
    steps[-1].boundaries[name] = Boundary(members, claim.line)
