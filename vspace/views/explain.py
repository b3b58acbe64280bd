"""Each step of candidate elimination in words, as a lecturer would go through it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Generic

from vspace.core.examples import Example
from vspace.core.language import H, Language
from vspace.core.learner import Status, Step, is_above, is_strictly_above
from vspace.limits import in_time
from vspace.text import plural, series
from vspace.traces.writing import MESSAGES, label, set_text
from vspace.views.notation import phrase

MOST = 8
"""How many hypotheses of one kind are named before the rest are summed up."""


def explain_lines(language: Language[H], steps: Iterable[Step[H]]) -> Iterator[str]:
    narrator, status = Narrator(language, partial(phrase, language)), Status.OPEN
    for number, step in enumerate(steps):
        if step.example is None:
            yield "Step 0: the start"
        else:
            yield ""
            yield f"Step {number}: row {step.example.row}, {step.example}, is {step.example.sign}"
        yield from ("  " + line for line in narrator.tell(step))
        if step.status is not status and step.example and (words := outcome(language, step)):
            yield "  " + words
        status = step.status
        for name, members in (("S", step.S), ("G", step.G)):
            shown = [language.brief(h) for h in members[: 5 * MOST]]
            if len(members) > len(shown):
                shown.append(f"and {len(members) - len(shown):,} more")
            yield f"  {label(language, name, number)} = {set_text(language, shown)}"
        if step.status in MESSAGES:
            yield "  " + MESSAGES[step.status]


def outcome(language: Language[H], step: Step[H]) -> str:
    """What it means that the version space has collapsed or converged. Empty if it has not."""
    if step.status is Status.COLLAPSED:
        return "No hypothesis fits: a label is wrong, or the language is too weak."
    if step.status is Status.CONVERGED:
        return f"S and G have met. The concept is: {language.describe(step.S[0])}."
    return ""


class Narrator(Generic[H]):
    """Give it the steps in order. Lines that start with blanks are details of the one above."""

    def __init__(self, language: Language[H], show: Callable[[H], str], most: int = MOST) -> None:
        self._language = language
        self._show = show
        self._most = most
        self._before: Step[H] | None = None
        self._lessons: dict[bool, list[Example]] = {True: [], False: []}
        """By class, the examples that changed S or G: enough to refute any hypothesis."""

    def tell(self, step: Step[H]) -> list[str]:
        before, example, self._before = self._before, step.example, step
        if before is None or example is None:
            fresh = ((self._language.bottom,), (self._language.top,)) == (step.S, step.G)
            if fresh:
                return ["S covers nothing and G covers everything: every hypothesis is possible."]
            return ["S and G are those of the saved model."]
        if example.positive:
            lines = [*self._drop("G", before.G, example), *self._generalize(before, step, example)]
        else:
            lines = [*self._drop("S", before.S, example), *self._specialize(before, step, example)]
        if (before.S, before.G) != (step.S, step.G):
            self._lessons[example.positive].append(example)
        return lines

    def _wrong(self, boundary: Sequence[H], example: Example) -> list[H]:
        covers = self._language.covers
        return [h for h in in_time(boundary) if covers(h, example.instance) != example.positive]

    def _fault(self, h: H, example: Example) -> str:
        if example.positive:
            return f"it misses this positive, as {self._language.explain_miss(h, example.instance)}"
        return "it covers this negative" + self._gloss(h, ", as it asks only for ")

    def _gloss(self, h: H, lead: str) -> str:
        """The hypothesis in words, unless it was named by them."""
        words = self._language.describe(h)
        return "" if words[:200] in self._show(h) else lead + words

    def _drop(self, name: str, boundary: Sequence[H], example: Example) -> Iterator[str]:
        wrong = self._wrong(boundary, example)
        if not wrong:
            which = "every member covers" if example.positive else "no member covers"
            yield f"Nothing leaves {name}: {which} this {example.sign}."
        for h in wrong[: self._most]:
            yield f"{self._show(h)} leaves {name}: {self._fault(h, example)}."
        if rest := wrong[self._most :]:
            yield f"So too for {len(rest):,} more."

    def _generalize(self, before: Step[H], after: Step[H], example: Example) -> Iterator[str]:
        language, wrong = self._language, self._wrong(before.S, example)
        if not wrong:
            yield "S stays as it is: it already covers this positive."
        for s in wrong[: self._most]:
            tried = list(language.generalize(s, example.instance))
            yield f"{self._show(s)} in S must grow: {self._fault(s, example)}."
            yield f"It has {plural(len(tried), 'minimal generalization')}:"
            for h in tried:
                if h in after.S:
                    yield f"  {self._show(h)} stays{self._gloss(h, ': ')}."
                elif below := [o for o in after.S if is_strictly_above(language, h, o)]:
                    yield f"  {self._show(h)} goes: it is more general than {self._show(below[0])}."
                else:
                    witness = self._refutation(h, False)
                    yield f"  {self._show(h)} goes: it is below no member of G{witness}."
        if rest := wrong[self._most :]:
            yield f"So too for {len(rest):,} more, which leaves {len(after.S):,} in S."

    def _specialize(self, before: Step[H], after: Step[H], example: Example) -> Iterator[str]:
        wrong, G = self._wrong(before.G, example), set(after.G)
        if not wrong:
            yield "G stays as it is: it already excludes this negative."
        elif not after.S:
            yield "G empties too: whatever is above S covers this negative as well."
            return
        for g in wrong[: self._most]:
            tried = list(self._language.specialize(g, example.instance))
            count = plural(len(tried), "minimal specialization")
            yield f"{self._show(g)} in G covers this negative. It has {count} against it:"
            yield from ("  " + line for line in self._fates(tried, after, G))
        if rest := wrong[self._most :]:
            yield f"So too for {len(rest):,} more, which leaves {len(after.G):,} in G."

    def _fates(self, tried: list[H], after: Step[H], G: set[H]) -> Iterator[str]:
        language, show = self._language, self._show
        if stay := [h for h in tried if h in G]:
            yield f"{series(map(show, stay), most=self._most)} {'stay' if stay[1:] else 'stays'}."
        failed = [h for h in tried if not is_above(language, h, after.S)]
        for h in failed[: self._most]:
            yield f"{show(h)} goes: {self._beside_S(h, after.S)}{self._refutation(h, True)}."
        if failed[self._most :]:
            yield f"{len(failed) - self._most:,} more go, being above no member of S."
        rejected = set(failed)
        covered = [h for h in tried if h not in G and h not in rejected]
        few = 3 if len(G) < 100 else 1  # Each takes a search through G.
        for h in covered[:few]:
            above = next(g for g in in_time(after.G) if language.more_general(g, h))
            yield f"{show(h)} goes: it is not maximally general, as {show(above)} is above it."
        if covered[few:]:
            yield f"{len(covered) - few:,} more go, being below other members of G."

    def _beside_S(self, h: H, S: Sequence[H]) -> str:
        """Where a hypothesis stands that is not above S."""
        if len(S) > 1:
            return "it is above no member of S"
        if self._language.more_general(S[0], h):
            return "it is more specific than S"
        return "it cannot be compared with S"

    def _refutation(self, h: H, positive: bool) -> str:
        for example in self._lessons[positive]:
            if self._language.covers(h, example.instance) != positive:
                if not positive:
                    return f", and would cover negative row {example.row}"
                miss = self._language.explain_miss(h, example.instance)
                return f", and would miss positive row {example.row}, where {miss}"
        return ""
