import os
import shlex
from functools import cache
from pathlib import Path
from typing import Any

import click

from vspace._util.bundled import example_path
from vspace._util.errors import InputError, LimitError, VspaceError
from vspace._util.files import read_text
from vspace._util.prose import series
from vspace._util.targets import Target
from vspace.cli import options, output
from vspace.cli.inputs import Inputs, examples_of
from vspace.cli.options import Exit
from vspace.core.candidate_elimination import candidate_elimination
from vspace.core.examples import in_order
from vspace.teaching import reports as grades
from vspace.teaching.grading import Grader, Run
from vspace.teaching.reports import Grade
from vspace.traces.comparison import compare_bytes
from vspace.traces.reading import parse_trace, read_trace

_DATA_ENDINGS = (".arff", ".csv", ".arff.gz", ".csv.gz")
_NEVER_TRACES = (*_DATA_ENDINGS, ".toml", ".options")


@click.command("check", cls=options.Command)
@click.argument("paths", metavar="TRACE|DIR...", nargs=-1, required=True, type=options.FILE)
@options.flag("--update", help="Write each data file's key, NAME.trace, anew.")
@options.flag("--strict", help="Accept only the exact text that train -v prints.")
@click.option("--trace-encoding", metavar="NAME", help="The traces' encoding.  [default: utf-8]")
@options.format_option("text", "json", "csv", "junit")
@options.positives_first
@options.data_options
def command(
    paths: tuple[str, ...],
    update: bool,
    strict: bool,
    trace_encoding: str | None,
    form: str,
    positives_first: bool,
    **given: Any,
) -> Exit:
    """Example: vspace check -t figure.arff homework/

    Grade traces against their data. It says why the first wrong step is wrong. Without -t,
    NAME.trace goes with the NAME.arff or NAME.csv beside it. NAME.options may hold data options.
    """
    inputs = Inputs(**given)
    if update and inputs.data:
        raise click.UsageError("--update rewrites the keys beside data files. Leave out -t.")
    shared = _key(*_own_options(inputs, positives_first, inputs.data)) if inputs.data else None
    results, limited = list[Grade](), False
    for trace, data in _work(paths, inputs.data).items():
        output.progress(f"Checked {len(results)} traces")
        try:
            key = shared or _key(*_own_options(inputs, positives_first, _only(trace, data)))
            if update:
                _update(trace, key)
            elif data and not os.path.exists(trace):
                raise InputError(f"{data[0]} has no key. Write one with vspace check --update.")
            results.append(_grade(trace, key, strict, trace_encoding))
        except VspaceError as error:
            results.append(Grade(trace, error=output.with_flags(str(error))))
            limited |= isinstance(error, LimitError)
    if form == "json":
        output.emit_json(map(grades.as_json, results))
    elif form != "text" or len(results) > 1 or not results[0].error:
        writers = {"text": grades.text_lines, "csv": grades.csv_lines, "junit": grades.junit_lines}
        output.emit(writers[form](results))
    if any(grade.wrong for grade in results):
        return Exit.DIFFERENT
    if errors := [grade.error for grade in results if grade.error]:
        output.note(
            errors[0] if len(errors) == 1 else f"{len(errors)} traces were not graded.", "error"
        )
        return Exit.LIMIT if limited else Exit.BAD_INPUT
    return Exit.DONE


def _stem(path: str) -> str:
    return os.path.splitext(path.removesuffix(".gz"))[0]


def _work(paths: tuple[str, ...], one_data_file: str | None) -> dict[str, list[str]]:
    """Each trace to check, with the data files that stand beside it."""
    work: dict[str, list[str]] = {}
    beside = cache(_data_files)
    for path in paths:
        files = _files_in(path) if os.path.isdir(path) else [path]
        if one_data_file:
            traces = [f for f in files if f == path or not f.lower().endswith(_NEVER_TRACES)]
            own = os.path.basename(_stem(one_data_file))
            others = set(files).difference(traces)
            if skipped := [f for f in files if f in others and os.path.basename(_stem(f)) != own]:
                output.note(f"not taken for traces, by their endings: {series(skipped)}.")
        else:
            keys = [_stem(f) + ".trace" for f in files if f.lower().endswith(_DATA_ENDINGS)]
            named = [f for f in files if f.endswith(".trace") or (f == path and not keys)]
            traces = sorted({*keys, *named})
        if not traces:
            raise InputError(f"{path} has nothing to check. Name a folder with traces in it.")
        for trace in traces:
            folder, name = os.path.split(_stem(trace))
            work[trace] = [] if one_data_file else beside(folder).get(name, [])
    return work


def _data_files(folder: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name in sorted(os.listdir(folder or ".")) if os.path.isdir(folder or ".") else []:
        if name.lower().endswith(_DATA_ENDINGS):
            found.setdefault(_stem(name), []).append(os.path.join(folder, name))
    return found


def _files_in(folder: str) -> list[str]:
    found = sorted(path.relative_to(folder) for path in Path(folder).rglob("*") if path.is_file())
    visible = (path for path in found if not any(part.startswith(".") for part in path.parts))
    return [os.path.join(folder, path) for path in visible]


def _only(trace: str, data: list[str]) -> str:
    if not data:
        name = os.path.basename(_stem(trace))
        raise InputError(
            f"no {name}.arff or {name}.csv stands beside {trace}. Name the data with -t."
        )
    if len(data) > 1:
        raise InputError(f"{series(data)} would share one key. Rename one of them.")
    return data[0]


@click.command(add_help_option=False)
@options.positives_first
@options.data_options
def _options_file() -> None:
    """What NAME.options may hold."""


def _own_options(inputs: Inputs, positives_first: bool, data: str) -> tuple[Inputs, bool]:
    located = example_path(data) or data
    path, own = _stem(located) + ".options", dict[str, Any]()
    if os.path.exists(path):
        try:
            context = _options_file.make_context(path, shlex.split(read_text(path), comments=True))
        except (ValueError, click.UsageError) as error:
            raise InputError(f"{path}: {error}") from None
        written = click.core.ParameterSource.COMMANDLINE
        own = {
            k: v for k, v in context.params.items() if context.get_parameter_source(k) is written
        }
    if "taxonomy" in own:
        own["taxonomy"] = os.path.join(os.path.dirname(located), own["taxonomy"])
    # What the command line sets wins.
    own = {k: v for k, v in own.items() if getattr(inputs, k, None) == getattr(Inputs(), k, None)}
    positives_first = own.pop("positives_first", positives_first)
    return inputs._replace(**own)._replace(data=data), positives_first


def _key(inputs: Inputs, positives_first: bool) -> Grader[Any]:
    model, data = inputs.start()
    runs = []
    for value in model.spaces:
        examples = in_order(examples_of(data, value), positives_first)
        steps = candidate_elimination(model.language, examples, inputs.limits)
        runs.append(Run(model.heading(value), list(steps)))
    return Grader(model.language, runs)


def _update(trace: str, key: Grader[Any]) -> None:
    if not trace.endswith(".trace"):
        raise InputError(f"--update writes only NAME.trace files, so {trace} stays as it is.")
    text = key.right_text()
    if not os.path.exists(trace) or Path(trace).read_bytes() != text.encode():
        Target(trace, force=True).write(text)
        output.note(f"wrote {trace}.")


def _grade(trace: str, key: Grader[Any], strict: bool, encoding: str | None) -> Grade:
    try:
        text, written = read_trace(trace, encoding)
    except InputError as error:  # Here --encoding is the data's.
        raise InputError(str(error).replace("`encoding", "`trace_encoding")) from None
    wrong = key.grade(written)
    if strict and not wrong:
        right = key.right_text()
        wrong = compare_bytes(right, parse_trace(right, "the key"), text)
    return Grade(trace, wrong)
