"""Whether two texts tell the same run. There is no data here, so neither is known to be right."""

from itertools import islice, product

from vspace.answers.reader import Reader
from vspace.errors import InputError, error_at
from vspace.files import require_decoded
from vspace.traces.comparison import Difference, compare_bytes, compare_runs
from vspace.traces.runs import WrittenRun, doubt

_MOST_READINGS = 20


def diff(
    first: str,
    second: str,
    *,
    strict: bool = False,
    names: tuple[str, str] = ("the first trace", "the second trace"),
) -> Difference | None:
    """How the second text differs from the first in what it says, or if `strict` in any way."""
    reader = Reader.without_data([first, second])
    (a, a_doubt), (b, b_doubt) = map(_readings, (reader, reader), names, (first, second))
    plainest, *others = (compare_runs(*pair) for pair in product(a, b))
    is_open = any((other and other.step) != (plainest and plainest.step) for other in others)
    if (problem := a_doubt or b_doubt) and (is_open or _MOST_READINGS in (len(a), len(b))):
        raise problem
    return plainest or (compare_bytes(first, a[0], second) if strict else None)


def _readings(
    reader: Reader, name: str, text: str
) -> tuple[list[list[WrittenRun]], InputError | None]:
    """Each reading's runs, and what to say if it matters which of them is meant."""
    runs, problem = [], None
    try:
        for reading in islice(reader.readings(text), _MOST_READINGS):
            if isinstance(reading.result, InputError):
                raise reading.result
            runs.append(reading.result)
            for line, meanings, _ in reading.choices[:1]:
                problem = doubt(line, f"it is not clear whether {' or '.join(meanings)}.")
    except InputError as error:
        require_decoded(text)
        raise error_at(name, None, error) from None
    return runs, problem and error_at(name, None, problem)
