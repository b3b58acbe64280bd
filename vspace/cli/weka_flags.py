"""Weka's evaluation flags: what they choose, and which of them vspace does not have."""

import re
from typing import NamedTuple

import click

from vspace.cli.options import Decorator, Number, file_option, flag, per_class_option, together

UNSUPPORTED = {
    "-m": "a cost matrix",
    "-k": "information-theoretic statistics",
    "-r": "the margin distribution",
    "-g": "the classifier's graph; see vspace draw",
    "-z": "the classifier as source code",
    "-xml": "options in XML",
    "-threshold-file": "threshold curves",
    "-threshold-label": "threshold curves",
    "-D": "debug mode; see --format explain",
    "-synopsis": "the synopsis; see -h",
    "-info": "the synopsis; see -h",
    "-classifications": "prediction formats; see -p",
    "-force-batch-training": "batch training, which is all there is",
    "-do-not-output-per-class-statistics": "they are off unless you give -i",
    "-toggle": "choosing statistics",
    "-output-debug-info": "debug mode; see --format explain",
    "-do-not-check-capabilities": "capability checks",
    "-num-decimal-places": "other roundings",
    "-batch-size": "batch prediction",
    "-continue-iterating": "iterative classifiers; -l with -t goes on learning",
    "-output-models-for-training-splits": "the model of each fold",
    "-no-predictions": "predictions are not kept unless you give -p",
}


def _refuse(_: click.Context, option: click.Parameter, given: bool) -> None:
    if given:
        name = option.opts[0]
        raise click.UsageError(
            f"Weka's {name} is not supported ({UNSUPPORTED[name]}). Leave it out."
        )


evaluation_options: Decorator = together(
    file_option("-T", "test", help="Test data to evaluate on."),
    click.option(
        "-x", "folds", type=click.IntRange(2), metavar="N", help="Cross-validate with N folds."
    ),
    click.option(
        "-s",
        "seed",
        type=int,
        default=1,
        metavar="SEED",
        help="The seed for folds and splits.  [default: 1]",
    ),
    flag("-no-cv", "no_cv", help="Do not cross-validate, even with -x."),
    click.option(
        "-split-percentage",
        "split",
        type=Number(0, 100, min_open=True, max_open=True),
        metavar="P",
        help="Train on P% of the rows, and test on the rest.",
    ),
    flag("-preserve-order", "preserve_order", help="Split without shuffling."),
    flag("-o", "only_statistics", help="Print statistics only, not the last S and G."),
    per_class_option,
    click.option(
        "-p",
        "shown",
        metavar="RANGE",
        help="Print predictions with these attributes, such as 1-3,last; 0 for none.",
    ),
    flag("-distribution", "distribution", help="With -p, print each class's share."),
    *(
        click.option(
            name,
            f"unsupported_{i}",
            is_flag=True,
            hidden=True,
            is_eager=True,
            expose_value=False,
            callback=_refuse,
        )
        for i, name in enumerate(UNSUPPORTED)
    ),
)


class Evaluation(NamedTuple):
    """The values of `evaluation_options`."""

    test: str | None
    folds: int | None
    seed: int
    no_cv: bool
    split: float | None
    preserve_order: bool
    only_statistics: bool
    per_class: bool
    shown: str | None
    distribution: bool

    @property
    def is_asked_for(self) -> bool:
        return bool(self.test or self.split or self.folds_to_run or self.shown is not None)

    @property
    def folds_to_run(self) -> int | None:
        return None if self.no_cv or self.test else self.folds

    def check(self) -> None:
        if self.split and (self.test or self.folds):
            raise click.UsageError("-split-percentage makes its own test set: leave out -T and -x.")
        if self.preserve_order and not self.split:
            raise click.UsageError("-preserve-order needs -split-percentage.")
        if self.distribution and self.shown is None:
            raise click.UsageError("-distribution needs -p.")

    def shown_numbers(self, width: int) -> list[int] | None:
        """The attributes that -p names, from 1."""
        if self.shown in (None, "0"):
            return None
        numbers: list[int] = []
        for part in str(self.shown).replace("first", "1").replace("last", str(width)).split(","):
            found = re.fullmatch(r"\s*([0-9]{1,9})(?:-([0-9]{1,9}))?\s*", part)
            ends = [int(end) for end in found.groups() if end] if found else [0]
            if not 1 <= min(ends) <= max(ends) <= width:
                raise click.UsageError(
                    f"-p takes 0, or a range within 1-{width} such as first-2,last."
                )
            numbers += range(min(ends), max(ends) + 1)
        return numbers
