"""A run as a text tells it, before anybody asks whether it is right."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from vspace.core.learner import Status
from vspace.errors import InputError
from vspace.text import taken_apart

Learner = Literal["candidate-elimination", "find-s"]
Scope = Literal["steps", "final"]
Leeway = Literal["any", "fewer", "empty"]
"""Any value at all, only some of the members, or none of them."""

NOTHING, ANYTHING = "[#]", "[?]"


class Boundary(NamedTuple):
    """Hypotheses, spelled as in a trace, and where they stand."""

    members: tuple[str, ...]
    line: int
    is_implied: bool = False
    """Whether the text does not write it out, so that it is the one from the step before."""
    might_be: Leeway | None = None
    """What it might be instead, because of words near it that the reader does not understand."""
    words_line: int = 0
    """Where those words stand."""


@dataclass
class WrittenStep:
    line: int = 0
    boundaries: dict[str, Boundary] = field(default_factory=dict)
    """S and G, or Find-S's h. One that the text does not give is absent."""
    instance: tuple[str, ...] | None = None
    message: Status | None = None
    is_numbered: bool = False
    """Whether a label such as S2, or the example itself, says which step this is."""

    @property
    def members(self) -> dict[str, tuple[str, ...]]:
        return {name: boundary.members for name, boundary in self.boundaries.items()}

    @property
    def last_line(self) -> int:
        return max((boundary.line for boundary in self.boundaries.values()), default=self.line)

    @property
    def is_collapsed(self) -> bool:
        return bool(self.boundaries) and not any(self.members.values())


@dataclass
class WrittenRun:
    """One run of a learner. A text has one for each class, or else just one."""

    learner: Learner
    steps: list[WrittenStep] = field(default_factory=list)
    """From step 0 on. Empty if the text gives only the end."""
    final: WrittenStep | None = None
    """The end, where the text gives it apart from the steps."""
    first_step: int = 1
    """The steps after the start and before this one are left out, and are not judged."""
    heading: str | None = None
    has_header: bool = False
    is_verbatim: bool = False
    """Whether it has the form of Weka's trace, which leaves nothing out."""
    unjudged: list[int] = field(default_factory=list)
    """The lines that hold more than the run, such as other questions or a listed version space."""
    damaged: list[int] = field(default_factory=list)
    """The lines on which a hypothesis may have been cut, or overlooked."""
    postscript: Boundary | None = None
    """The hypotheses that stand among unknown words after the run. They may mend any step."""

    @property
    def scope(self) -> Scope:
        return "steps" if self.steps else "final"

    @property
    def all_steps(self) -> list[WrittenStep]:
        return [*self.steps, self.final] if self.final else self.steps

    def lines(self) -> Iterator[str]:
        """What was read, and from where."""
        if self.heading is not None:
            yield f"Class: {self.heading}"
        for number, step in [*enumerate(self.steps), (" at the end", self.final or WrittenStep())]:
            for name in sorted(step.boundaries, key="SGh".index):
                members, line, is_implied, *_ = step.boundaries[name]
                source = "unchanged" if is_implied else f"line {line}"
                yield f"{name}{number} = [{', '.join(members)}]  ({source})"


def doubt(line: int, problem: str) -> InputError:
    return InputError(problem, line=line)


@lru_cache(maxsize=1024)
def canonical(hypothesis: str) -> Any:
    """Equal for two spellings of one hypothesis. Groups, such as a pair's halves, have no order."""
    parts = taken_apart(hypothesis)
    cells = {cell for part in parts for cell in ((part,) if isinstance(part, str) else part)}
    if "#" in cells:
        return NOTHING
    if cells == {"?"}:
        return ANYTHING
    groups = sorted(part for part in parts if isinstance(part, tuple))
    return (*(part for part in parts if isinstance(part, str)), *groups)
