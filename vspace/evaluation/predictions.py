"""A classifier's answers on the rows of a dataset."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

from vspace.core.examples import Instance
from vspace.dataset.table import Dataset, Projection
from vspace.questions.classification import Claim, winner

Distribution = tuple[float, ...]
"""A probability for each class. All are 0 for a row that is left unclassified."""


class Classes:
    """The classes of a report: the class attribute's values, or one of them against the rest."""

    def __init__(self, values: Sequence[str], positive: str | None) -> None:
        self.positive = positive
        whole = positive is None or len(values) == 2
        self.names = list(values) if whole else [str(positive), f"not {positive}"]
        self._index = {v: i if whole else int(v != positive) for i, v in enumerate(values)}

    def of(self, data: Dataset) -> Iterator[int | None]:
        """The index of each row's class."""
        label = data.label
        indexes = [
            self._index.get(value) if isinstance(value, str) else None for value in label.values
        ]
        return map(indexes.__getitem__, label.codes)

    def distribution(self, claims: dict[str, Claim], x: Instance) -> Distribution:
        if self.positive is not None:
            share = claims[self.positive].share(x)
            if share is None:
                return 0.0, 0.0
            return (share, 1 - share) if self.names[0] == self.positive else (1 - share, share)
        shares = [claims[name].share(x) if name in claims else None for name in self.names]
        total = sum(filter(None, shares)) if winner(shares) is not None else 0
        return tuple(share / total if share and total else 0.0 for share in shares)


class Outcome(NamedTuple):
    actual: int | None
    distribution: Distribution
    weight: float

    @property
    def predicted(self) -> int | None:
        highest = max(self.distribution)
        return self.distribution.index(highest) if highest else None


def weights(data: Dataset) -> Iterator[float]:
    given = data.table.weights
    return map(given.get, range(len(data)), repeat(1.0)) if given else repeat(1.0, len(data))


class Outcomes(NamedTuple):
    """The distinct outcomes, and which of them each row had."""

    distinct: list[Outcome]
    of_rows: list[int]


def predict(claims: dict[str, Claim], classes: Classes, data: Dataset) -> Outcomes:
    """Rows that agree in every attribute that matters are classified once."""
    projection = Projection(
        data, sorted({i for claim in claims.values() for i in claim.attributes})
    )
    distinct: dict[Outcome, int] = {}

    @lru_cache(maxsize=100_000)
    def number(codes: tuple[int, ...], actual: int | None, weight: float) -> int:
        distribution = classes.distribution(claims, projection.instance(codes))
        return distinct.setdefault(Outcome(actual, distribution, weight), len(distinct))

    of_rows = list(map(number, projection.keys(), classes.of(data), weights(data)))
    return Outcomes(list(distinct), of_rows)
