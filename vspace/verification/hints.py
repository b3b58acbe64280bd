"""When a program fails the easy trial, it may just expect another file. This finds out which."""

import re
from dataclasses import replace
from itertools import product

from vspace.dataset import Reading, example_files, read_dataset
from vspace.verification.examiner import NO_INPUT, Examiner, Result
from vspace.verification.trials import easy_trial

_LABELS = ("yes,no", "Yes,No", "1,0", "Y,N", "True,False", "positive,negative", "+,-", "YES,NO")
_NO_FILE = re.compile(
    r"""(?:No such file or directory|(?:FileNotFound|NoSuchFile)Exception): ['"]?([^'"\n(]+)"""
)


def setup_hints(examiner: Examiner, first: Result, may_widen: bool) -> list[str]:
    program, outcome = examiner.program, first.outcome
    if first.kind in ("right", "stopped") or first.variants or NO_INPUT.search(outcome.errors):
        return []
    if missing := _NO_FILE.search(outcome.errors + outcome.output):
        name = missing[1].strip()
        return [f"The program opens a file by a fixed name. Give that name with `file={name!r}`."]
    has_data = program.takes_path or program.file
    if has_data and (options := _fitting_options(examiner, first, may_widen)):
        return [f"The program expects another kind of file. It gets this right with {options}"]
    if not has_data or _ignores_the_data(examiner, first):
        return [
            "The program does not seem to read the data. Put {} in the command for the file's "
            "path, or give the name that it opens with `file`."
        ]
    if first.kind == "wrong":
        return []
    return [
        "If it expects certain attributes, labels or ARFF, say so with `like`, `labels` or `form`."
    ]


def _fitting_options(examiner: Examiner, first: Result, may_widen: bool) -> str | None:
    """Try the other labels, a header or none, and EnjoySport's six attributes."""
    own = examiner.layout
    six = read_dataset(example_files()["enjoysport.arff"], Reading(), False)
    all_labels = dict.fromkeys([",".join(own.labels), *_LABELS])
    for like, header, labels in product(
        [None, six][: 1 + may_widen], (own.header, not own.header), all_labels
    ):
        yes, no = labels.split(",", 1)
        name = like.class_attribute.name if like else own.class_name
        layout = own._replace(header=header, labels=(yes, no), class_name=name)
        trial = easy_trial(like.attributes) if like else first.trial
        kind = replace(examiner, layout=layout).examine(trial).kind
        if kind == "stopped":
            break
        if kind == "right":
            changes = {
                "`like='enjoysport.arff'`": like is not None,
                f"`header={header}`": header != own.header,
                f"`labels={labels!r}`": layout.labels != own.labels,
            }
            return " ".join(option for option, is_needed in changes.items() if is_needed)
    return None


def _ignores_the_data(examiner: Examiner, first: Result) -> bool:
    opposite = tuple(e._replace(positive=not e.positive) for e in reversed(first.trial.examples))
    again = examiner.examine(first.trial._replace(examples=opposite))
    return not first.failure and again.outcome.output == first.outcome.output
