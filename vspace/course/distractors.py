"""The choices in a question bank. The wrong ones are what the named mistakes would give."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple

from vspace.course.task import Task
from vspace.errors import LimitError
from vspace.grading.mistakes import MISTAKES, VARIANTS, State, mistaken_run

EMPTY = "none: it is empty"

_MOST_FROM_MISTAKES = 4

Mistaken = Mapping[Any, Sequence[str]]
"""For each wrong hypothesis, the names of the mistakes that give it."""


class Choice(NamedTuple):
    """What a question bank offers for a blank."""

    text: str
    is_right: bool
    why: str = ""


def explained(fault: str, mistakes: Sequence[str]) -> str:
    return f"{fault} A likely mistake: {MISTAKES[mistakes[0]]}" if mistakes else fault


def for_a_number(right: float, wrong: Mapping[float, str]) -> list[Choice]:
    others = (Choice(f"{n:d}", False, why) for n, why in wrong.items() if n != right)
    return [Choice(f"{right:d}", True), *others]


def mistaken_members(task: Task) -> dict[str, list[Any]]:
    """The version space that each mistake would leave, where it can be listed."""
    spaces = {}
    for name, end in task.mistaken_ends.items():
        with suppress(LimitError):
            if end.members is not None:
                spaces[name] = end.members
    return spaces


def for_the_members(task: Task) -> list[Choice]:
    right, mistaken = list(task.space.members()), defaultdict(list)
    for name, members in mistaken_members(task).items():
        for h in members:
            mistaken[h].append(name)
    offered = _offered(task, right, mistaken, len(right))
    return _choices(task, offered, right, mistaken, len(task.examples), "")


def for_a_run(task: Task, learner: str, states: Sequence[State]) -> list[list[Choice]]:
    """Every step has the same choices, so that those of a later step tell nothing of an earlier."""
    mistaken: dict[tuple[int, str], dict[Any, list[str]]] = defaultdict(lambda: defaultdict(list))
    for mistake, *more in VARIANTS[learner]:
        run = () if more else mistaken_run(task.language, task.examples, learner, [mistake])
        for step, state in enumerate(run, 1):
            for name, hypotheses in state.items():
                for h in hypotheses:
                    mistaken[step, name][h].append(mistake)
    steps, offered = range(1, len(states)), {}
    for name in states[0]:
        right = [h for state in states for h in state[name]]
        tempting = (h for step in reversed(steps) for h in mistaken[step, name])
        offered[name] = _offered(task, right, tempting, max(len(state[name]) for state in states))
    return [
        _choices(task, offered[name], states[step][name], mistaken[step, name], step, name)
        for step in steps
        for name in offered
    ]


def _offered(
    task: Task, right: Sequence[Any], tempting: Iterable[Any], most_right: int
) -> list[Any]:
    """Each wrong tick cancels a right one. With enough wrong choices, ticking all earns nothing."""
    offered = dict.fromkeys(right)
    wrong = (h for h in dict.fromkeys(tempting) if h not in right)
    offered |= dict.fromkeys(islice(wrong, max(most_right, _MOST_FROM_MISTAKES)))
    for h in _neighbours(task, list(offered)):
        if len(offered) >= max(2 * most_right, len(set(right)) + 2):
            break
        offered[h] = None
    return sorted(offered, key=task.language.show)


def _neighbours(task: Task, start: Sequence[Any]) -> Iterator[Any]:
    """Hypotheses near these, the nearest first."""
    language = task.language
    found = list(dict.fromkeys([*start, language.top, language.bottom]))
    for h in found:  # The list grows as we go.
        for x in (example.instance for example in task.examples):
            covers = language.covers(h, x)
            near = language.specialize(h, x) if covers else language.generalize(h, x)
            for new in chain([h], near):
                yield new
                if new not in found:
                    found.append(new)


def _choices(
    task: Task,
    offered: Sequence[Any],
    right: Sequence[Any],
    mistaken: Mistaken,
    step: int,
    name: str,
) -> list[Choice]:
    seen = [e for e in task.examples[:step] if e.positive or name != "h"]
    otherwise = (
        f"fits the examples, but a more {'general' if name == 'G' else 'specific'} one does too"
    )

    def choice(h: Any) -> Choice:
        text = task.language.notated(h)
        if h in right:
            return Choice(text, True)
        fault = f"It {task.misfit(h, seen) or otherwise}."
        return Choice(text, False, explained(fault, mistaken.get(h, ())))

    empty = Choice(EMPTY, not right, "Some hypothesis fits these examples." if right else "")
    return [*map(choice, offered), *([] if name == "h" else [empty])]
