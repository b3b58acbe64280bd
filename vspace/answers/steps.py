"""From placed passages to a run. Each step may build on the one before, so they go in order."""

from collections import Counter, defaultdict
from itertools import pairwise

from vspace.answers.boundaries import StepReader, Surroundings
from vspace.answers.choices import Chooser
from vspace.answers.claims import Claim
from vspace.answers.members import Members
from vspace.answers.numbering import END, Placement
from vspace.answers.vocabulary import Vocabulary
from vspace.core.learner import Status
from vspace.traces.runs import ANYTHING, NOTHING, Boundary, WrittenRun, WrittenStep


class RunReader:
    def __init__(
        self, placement: Placement, names: str, vocabulary: Vocabulary, chooser: Chooser
    ) -> None:
        self._placement, self._names, self._chooser = placement, names, chooser
        self._rows, self._positives = len(vocabulary.rows), set(vocabulary.positives)
        self._claims = _claims_by_step(placement)
        self._labels = {step: passage.number for passage, step in placement if passage.given}
        self._numbered = {
            step for passage, step in placement if passage.label is not None or passage.rows
        }
        self._running_on = {
            step for (_, step), (later, _) in pairwise(placement) if later.is_unheaded
        }
        self._before: dict[str, Members] = {}
        self._by_label: dict[tuple[str, int | None], Members] = {}
        self._unjudged: set[int] = set()
        given = [claim for passage, _ in placement for claim in passage.claims if claim.gives]
        wordings = Counter(c.wording for passage, _ in placement for c in passage.claims if c.name)
        self._last_given = {
            c.name: k for k in sorted(self._claims) for c in self._claims[k] if c.verb == "is"
        }
        named = ({c.name for c in claims if c.name} for k, claims in self._claims.items() if k > 0)
        self._around = Surroundings(
            self._before,
            self._by_label,
            omits_what_stays=sum(
                len(names) - len(found) for found in named if found or names == "h"
            )
            > 1,
            is_terse=2 * sum(claim.is_understood for claim in given) > len(given),
            usual_wordings={wording for wording, count in wordings.items() if count > 1},
            given_later=(),
            final_G=None,
            following={},
            runs_on=False,
            is_passed_over=False,
            is_optional=False,
        )

    def run(self, may_start_late: bool) -> WrittenRun:
        run = WrittenRun("find-s" if self._names == "h" else "candidate-elimination")
        last = max(filter(self._is_told, self._claims), default=END)
        if last != END:
            self._before |= {name: (ANYTHING if name == "G" else NOTHING,) for name in self._names}
            # One step too many shows the fault.
            last = min(last, (self._rows or len(self._placement)) + 1)
            run.first_step = self._first_step(last) if may_start_late else 1
            run.steps = [
                WrittenStep() if 0 < number < run.first_step else self._step(number)
                for number in range(last + 1)
            ]
        if END in self._claims or last == END:
            run.final = self._step(END)
        if run.steps:
            self._go_on_to_the_end(run)
        elif run.final:  # Loose hypotheses before it may be the steps.
            loose = (c.line for c in self._claims.get(END, ()) if c.members and not c.name)
            self._unjudged.update(line for line in loose if line < run.final.last_line)
        run.unjudged, run.postscript = sorted(self._unjudged), self._postscript()
        return run

    def _first_step(self, last: int) -> int:
        """An answer may begin with S2 and G2, and say no more than a few words of step 1."""
        for number in range(last):
            claims = self._claims.get(number, [])
            if number and any(c.members or c.gives or "equals" in c.remark for c in claims):
                is_whole = {c.name for c in claims if c.verb == "is"} >= set(self._names)
                return number if is_whole and number in self._numbered else 1
        return 1

    def _postscript(self) -> Boundary | None:
        claims = [claim for passage, _ in self._placement for claim in passage.claims]
        last = max((claim.line for claim in claims if claim.gives), default=0)
        later = [c for c in claims if c.line > last and c.members and not c.is_understood]
        later = [claim for claim in later if claim.line not in self._unjudged]
        members = tuple(member for claim in later for member in claim.members)
        return Boundary(members, later[0].line) if later else None

    def _is_told(self, number: int) -> bool:
        claims = self._claims[number]
        if number == 0:
            return any(claim.gives for claim in claims)
        return any(claim.verb != "words" or "unknown" in claim.words for claim in claims)

    def _step(self, number: int) -> WrittenStep:
        claims = self._claims.get(number, [])
        later = [name for name in self._names if self._last_given.get(name, END) > number > 0]
        around = self._around._replace(runs_on=number in self._running_on, given_later=later)
        if number != END:
            final_G = None if "G" in later else self._written(END).get("G")
            around = around._replace(final_G=final_G, following=self._written(number + 1))
        is_passed_over = self._names == "h" and number not in (END, *self._positives)
        if number == 0:  # Words about the start only explain the notation.
            self._unjudged |= {claim.line for claim in claims if claim.members and not claim.gives}
            claims = [claim for claim in claims if claim.verb == "is"]
            around = around._replace(before={}, is_optional=True)
        elif number == END and self._before:
            around = around._replace(is_optional=True)
        elif is_passed_over:
            around = around._replace(omits_what_stays=True, is_passed_over=True)
        step = StepReader(claims, around, self._chooser)
        step.settle(self._names)
        written = WrittenStep(min((claim.line for claim in claims), default=0), step.boundaries)
        written.is_numbered = number in self._numbered
        for name, boundary in step.boundaries.items():
            self._before[name] = boundary.members
            if self._labels.get(number) is not None:
                self._by_label[name, self._labels[number]] = boundary.members
            if not (claims or is_passed_over):  # A step that is not written is not known.
                line = self._line_after(number)
                step.boundaries[name] = Boundary(boundary.members, line, True, "any", line)
        for claim in claims:
            if claim.verb == "message" and self._names != "h":
                written.message = Status(claim.wording)
        self._unjudged |= step.unjudged
        return written

    def _written(self, number: int) -> dict[str, Members]:
        claims = self._claims.get(number, ())
        return {c.name: c.members for c in claims if c.name and c.verb == "is"}

    def _line_after(self, number: int) -> int:
        later = (self._claims[step] for step in range(number, number + 50) if step in self._claims)
        return next(later, self._placement[-1][0].claims)[0].line

    def _go_on_to_the_end(self, run: WrittenRun) -> None:
        """The last steps may be given as the end, left out as negatives, or told in words."""
        last, missing = run.steps[-1], range(len(run.steps), self._rows + 1)
        words = max((b.words_line for b in last.boundaries.values() if b.might_be), default=0)
        options = {"ends the answer": False, "tells the last steps": True}
        if self._names == "h" and self._positives.isdisjoint(missing):
            self._repeat(run, len(missing), 0)
        elif last.is_collapsed or len(run.steps) == 1:
            return
        elif run.final:
            self._repeat(run, len(missing), run.final.line)
            ending = run.steps[-1].boundaries
            unknown = [name for name in ending if ending[name].might_be == "any"]
            ending |= {n: b for n, b in run.final.boundaries.items() if n in unknown}
        elif (
            words
            and missing
            and last.members.get("G") != ()
            and self._chooser.choose(words, options)
        ):
            self._repeat(run, len(missing), words)

    def _repeat(self, run: WrittenRun, count: int, words_line: int) -> None:
        last = run.steps[-1]
        kept = {
            name: Boundary(members, last.line, True, "any" if words_line else None, words_line)
            for name, members in last.members.items()
        }
        run.steps += [WrittenStep(last.line, dict(kept)) for _ in range(count)]


def _claims_by_step(placement: Placement) -> dict[int, list[Claim]]:
    """A second round for a step is apart from the first, unless it follows at once in mid-run."""
    claims: dict[int, list[Claim]] = defaultdict(list)
    last = max((step for _, step in placement), default=END)
    given: set[int] = set()
    latest = None
    for passage, step in placement:
        follows = step == latest and (passage.label is not None or step not in (last, END))
        is_apart = step in given and not follows
        claims[step] += [c._replace(is_apart=True) if is_apart else c for c in passage.claims]
        if passage.given:
            given.add(step)
            latest = step
    return dict(claims)
