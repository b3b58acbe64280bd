import click

from vspace.answers.diff import diff
from vspace.answers.documents import read_answer
from vspace.answers.reader import evaluation_in
from vspace.cli import options, output
from vspace.cli.options import Exit
from vspace.files import source_name


@click.command("diff", cls=options.Command)
@click.argument("first", metavar="A", type=options.FILE)
@click.argument("second", metavar="B", type=options.FILE)
@options.flag("--strict", help="Count every difference in the text.")
@click.option(
    "--encoding",
    "encoding",
    metavar="NAME",
    multiple=True,
    help="The encoding of both files. Give it twice, for A and for B.",
)
@options.format_option()
def command(first: str, second: str, strict: bool, encoding: tuple[str, ...], form: str) -> Exit:
    """Example: vspace train -t figure.arff -v | vspace diff - mine.trace

    Say whether two traces say the same. Order, spacing, wrapping, kinds of bracket, repeated
    messages and lines outside the trace do not count. Exits 1 at the first step that differs.
    """
    if first == second == "-":
        raise click.UsageError("standard input can be only one of the traces.")
    a = read_answer(first, encoding[0] if encoding else None, "encoding")
    b = read_answer(second, encoding[-1] if encoding else None, "encoding")
    difference = diff(a, b, strict=strict, names=(source_name(first), source_name(second)))
    reports = evaluation_in(a), evaluation_in(b)
    if not difference and all(reports) and reports[0] != reports[1]:
        output.note("only the traces were compared. The evaluation reports after them differ.")
    if form == "json":
        step, reasons, heading, _ = difference or (None, [], None, None)
        output.emit_json(
            {
                "same": not difference,
                "first_different_step": step,
                "class": heading,
                "reasons": reasons,
            }
        )
    elif difference:
        output.emit([f"The traces differ at {difference.place}:"])
        output.emit("  " + reason for reason in difference.reasons)
    else:
        output.aside("The traces say the same.")
    return Exit.DIFFERENT if difference else Exit.DONE
