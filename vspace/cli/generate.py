"""vspace generate: one exercise, a homework for a class, or a question bank."""

import os
from typing import Any

import click

from vspace.cli import options, output
from vspace.cli.inputs import Inputs, options_text, tell, with_own_options
from vspace.course.exercises import Exercise, Setter
from vspace.dataset import Dataset, read_dataset
from vspace.files import Target, read_text, require_decoded, write_all
from vspace.languages import DEFAULT_LANGUAGE
from vspace.text import plural, printable, series


@click.command("generate", cls=options.Command)
@click.option(
    "-o",
    "name",
    required=True,
    type=options.FILE,
    metavar="NAME",
    help="Write NAME.arff and its key, NAME.trace. For a homework, NAME is a folder.",
)
@click.option(
    "--seed",
    type=click.IntRange(0),
    metavar="N",
    help="Each seed gives its own exercise.  [default: 1]",
)
@options.file_option(
    "--roster", help="A table with an id column: a homework with an exercise for each student."
)
@options.list_option(
    "--ask",
    "KIND[=WEIGHT],...",
    "A homework's questions: trace, final, find-s, count, sizes, list, classify, query, program."
    "  [default: trace]",
)
@options.file_option("--exercise", help="A homework in which everybody gets these rows.")
@click.option("--title", metavar="TEXT", help="The sheet's heading.  [default: NAME]")
@options.file_option("--instructions", help="Your own words for the sheet, as plain text.")
@click.option(
    "--quiz",
    type=click.Choice(["moodle", "canvas"]),
    help="Write a question bank, NAME.xml or NAME.zip, in place of sheets.",
)
@click.option(
    "--variants",
    type=click.IntRange(1),
    metavar="N",
    help="How many exercises a bank has.  [default: 20]",
)
@click.option(
    "--examples", type=click.IntRange(1, 100), metavar="N", help="How many examples.  [default: 5]"
)
@click.option(
    "--outcome",
    type=click.Choice(["converged", "open", "collapsed"]),
    help="How the version space ends.  [default: converged; with a roster, --ask or a quiz, "
    "collapsed, or open if a question needs that]",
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
@click.option(
    "--as",
    "form",
    type=click.Choice(["arff", "csv"]),
    help="How the data is written.  [default: arff]",
)
@options.flag("--force", help="Overwrite files that are there.")
@options.data_options
def command(
    name: str,
    seed: int | None,
    roster: str | None,
    teach: str | None,
    quiz: str | None,
    variants: int | None,
    force: bool,
    **given: Any,
) -> None:
    """Example: vspace generate --seed 7 -o quiz --examples 5 --outcome converged

    Make an exercise and its key, a homework for a class, or a question bank. It takes the
    attributes of -t FILE, or else size, color and shape. Every example changes S or G. To add a
    late student to a homework, give only --roster and -o.
    """
    inputs = Inputs(**{key: given.pop(key) for key in Inputs._fields if key in given})
    chosen = {key: value for key, value in given.items() if value}
    is_homework = bool(roster or quiz or chosen.keys() & {"ask", "exercise"})
    if teach is not None and (is_homework or chosen.keys() - {"form"}):
        raise click.UsageError("--teach settles the examples, so it takes no other wishes.")
    if name == "-" or (name.endswith("/") and (quiz or not is_homework)):
        raise click.UsageError(f"-o: '{name}' is not the name of a file.")
    if quiz and roster:
        raise click.UsageError("--quiz takes no --roster: the site draws each student's variant.")
    if variants and (not quiz or "exercise" in chosen):
        raise click.UsageError("--variants goes with --quiz, and not with --exercise.")
    if not is_homework and chosen.keys() & {"title", "instructions"}:
        raise click.UsageError("only a homework has a sheet. Add --ask trace, or --roster.")
    if not is_homework:
        _one_exercise(name, 1 if seed is None else seed, teach, inputs, force, chosen)
        return
    if "exercise" in chosen:
        if inputs.data:
            raise click.UsageError("--exercise has its own attributes. Leave out -t.")
        inputs, _ = with_own_options(inputs, False, chosen["exercise"])
    chosen = _homework(chosen, inputs)
    output.progress("Searching")
    if quiz:
        _bank(name, quiz, seed, variants or 20, inputs, force, chosen)
    else:
        _assignment(name, roster, seed, inputs, force, chosen)


def _data(inputs: Inputs, needs_concept: bool = False) -> Dataset | None:
    return read_dataset(inputs.data, inputs.reading, needs_concept) if inputs.data else None


def _one_exercise(
    name: str, seed: int, teach: str | None, inputs: Inputs, force: bool, wanted: Any
) -> None:
    language, form = inputs.language or DEFAULT_LANGUAGE, wanted.get("form", "arff")
    like = _data(inputs)
    setter = Setter(like, language, inputs.groups(), inputs.limits)
    setter.model.language.notation = inputs.notation
    tell(() if like is None else like.notes)
    output.progress("Searching")
    if teach is None:
        exercise = setter.exercise(seed, wanted)
    else:
        from vspace.course.teaching_sequence import teach as lesson_for

        lesson = lesson_for(setter.model.language, teach, inputs.limits)
        exercise = setter.written(setter.data(lesson.examples, "lesson"), form)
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
    write_all({Target(path, force=force): text for path, text in files.items()}, make_folders=False)
    output.emit(map(printable, files))


def _homework(chosen: dict[str, Any], inputs: Inputs) -> dict[str, Any]:
    """The library's keywords. None stands for an option that was left out."""
    if "instructions" in chosen:
        chosen["instructions"] = read_text(chosen["instructions"], inputs.encoding)
    require_decoded(chosen.get("instructions", "") + chosen.get("title", ""))
    is_given = "exercise" in chosen
    return chosen | {
        "exercise" if is_given else "like": _data(inputs, is_given),
        "language": inputs.language,
        "taxonomy": inputs.groups() or None,
        "notation": None if inputs.notation == "weka" else inputs.notation,
    }


def _tell_of(chosen: dict[str, Any]) -> None:
    data = chosen.get("exercise", chosen.get("like"))
    tell(() if data is None else data.notes)


def _bank(
    name: str, site: str, seed: int | None, variants: int, inputs: Inputs, force: bool, chosen: Any
) -> None:
    from vspace.course.banks import BANKS, write_quiz

    path = name.removesuffix(BANKS[site].ending) + BANKS[site].ending
    inputs.protect(path)
    count = write_quiz(
        path, site, seed, variants=variants, limits=inputs.limits, force=force, **chosen
    )
    _tell_of(chosen)
    output.note(f"{plural(count, 'variant')}. {BANKS[site].how_to_import}")
    output.emit([printable(path)])


def _assignment(
    folder: str, roster: str | None, seed: int | None, inputs: Inputs, force: bool, chosen: Any
) -> None:
    from vspace.course.assignment import open_assignment, set_assignment
    from vspace.course.roster import read_roster

    own = options_text(inputs, os.path.join(folder, "sheets"))
    if "exercise" in chosen and inputs.positive:
        own += options.command_line(["--positive", chosen["exercise"].positive]) + "\n"
    request = set_assignment(
        folder,
        read_roster(roster, inputs.encoding) if roster else None,
        seed,
        limits=inputs.limits,
        force=force,
        beside={".options": own} if own else {},
        progress=output.progress,
        **chosen,
    )
    _tell_of(chosen)
    exposed = f", and exposes {series(request.expose)}" if request.expose else ""
    count = len(open_assignment(folder).students)
    subject = "It" if count == 1 else "Each"
    output.note(
        f"{plural(count, 'exercise')}. {subject} ends {request.outcome}{exposed}. Hand out "
        "the sheets, and keep the keys."
    )
    output.emit(printable(os.path.join(folder, part)) for part in ("sheets", "keys"))
