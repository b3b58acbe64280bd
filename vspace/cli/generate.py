import os
from typing import Any

import click

from vspace.cli import options, output
from vspace.cli.inputs import Inputs, options_text, tell
from vspace.course.exercises import Exercise, Setter
from vspace.dataset import read_dataset
from vspace.files import Target
from vspace.languages import DEFAULT_LANGUAGE
from vspace.text import plural, printable, series


@click.command("generate", cls=options.Command)
@click.option(
    "-o",
    "name",
    required=True,
    type=options.FILE,
    metavar="NAME",
    help="Write NAME.arff and its key, NAME.trace.",
)
@options.count_option("--seed", default=1, least=0, help="Each seed gives its own exercise.")
@options.file_option(
    "--roster", help="A table with an id column: one exercise for each student, in the folder NAME."
)
@click.option(
    "--examples", type=click.IntRange(1, 100), metavar="N", help="How many examples.  [default: 5]"
)
@click.option(
    "--outcome",
    type=click.Choice(["converged", "open", "collapsed"]),
    help="How the version space ends.  [default: converged]",
)
@options.flag("--negative-first", help="Start with a negative example.")
@click.option(
    "--max-g",
    type=click.IntRange(1, 10_000),
    metavar="N",
    help="The largest G that a student must write.  [default: 8]",
)
@click.option(
    "--min-g", type=click.IntRange(1, 10_000), metavar="N", help="G must reach so many members."
)
@options.list_option("--expose", "MISTAKE|all|none", "Mistakes that must give a wrong answer.")
@click.option("--teach", metavar="HYPOTHESIS", help="A shortest sequence that converges to it.")
@options.choice("--as", "form", of=("arff", "csv"), help="How the data is written.")
@options.flag("--force", help="Overwrite files that are there.")
@options.data_options
def command(
    name: str,
    seed: int,
    roster: str | None,
    teach: str | None,
    form: Any,
    force: bool,
    **given: Any,
) -> None:
    """Example: vspace generate --seed 7 -o quiz --examples 5 --outcome converged

    Make an exercise and its key, or one for each student. It takes the attributes of -t FILE, or
    else size, color and shape. Every example changes S or G.
    """
    inputs = Inputs(**{key: given.pop(key) for key in Inputs._fields if key in given})
    wanted: Any = {key: value for key, value in given.items() if value}
    if teach is not None and (wanted or roster):
        raise click.UsageError("--teach settles the examples, so it takes no other wishes.")
    if name == "-" or (name.endswith("/") and not roster):
        raise click.UsageError(f"-o: '{name}' is not the name of a file.")
    like = read_dataset(inputs.data, inputs.reading, False) if inputs.data else None
    setter = Setter(like, inputs.language or DEFAULT_LANGUAGE, inputs.groups(), inputs.limits)
    setter.model.language.notation = inputs.notation
    tell(like.notes if like else ())
    output.progress("Searching")
    if roster:
        _for_a_class(name, roster, setter, seed, inputs, force, wanted | {"form": form})
        return
    if teach is None:
        exercise = next(
            setter.exercises(setter.request(wanted | {"form": form}), seed, f"exercise-{seed}")
        )
    else:
        from vspace.course.lessons import teach as lesson_for

        lesson = lesson_for(setter.model.language, teach, inputs.limits)
        exercise = setter.written(lesson.examples, "lesson", form)
        output.note(
            f"{plural(len(lesson.examples), 'example')}, "
            f"{'' if lesson.proven else 'not '}proven shortest."
        )
    _write(name.removesuffix(f".{form}"), form, exercise, inputs, force)


def _write(stem: str, form: str, exercise: Exercise, inputs: Inputs, force: bool) -> None:
    files = {f"{stem}.{form}": exercise.text, stem + ".trace": exercise.key}
    own = options_text(inputs, os.path.dirname(stem))
    if own or os.path.exists(stem + ".options"):  # An earlier exercise's would mislead check.
        files[stem + ".options"] = own
    for path in files:
        inputs.protect(path)
    targets = [Target(path, force=force) for path in files]
    for target in targets:
        target.write(files[target.path])
    output.emit(map(printable, files))


def _for_a_class(
    folder: str,
    roster: str,
    setter: Setter,
    seed: int,
    inputs: Inputs,
    force: bool,
    wanted: dict[str, Any],
) -> None:
    from vspace.course.assignment import set_assignment
    from vspace.course.roster import read_roster

    students, model = read_roster(roster, inputs.encoding), setter.model
    own = options_text(inputs, os.path.join(folder, "sheets"))
    request = set_assignment(
        folder,
        students,
        seed,
        like=setter.like,
        language=model.language,
        taxonomy=model.taxonomy,
        limits=model.limits,
        force=force,
        beside={".options": own} if own else {},
        progress=output.progress,
        **wanted,
    )
    exposed = f", and exposes {series(request.expose)}" if request.expose else ""
    output.note(
        f"{plural(len(students), 'exercise')}. Each ends {request.outcome}{exposed}. Hand out "
        "the sheets, and keep the keys."
    )
    output.emit(printable(os.path.join(folder, part)) for part in ("sheets", "keys"))
