"""An exercise on paper: the examples, with room for S and G after each."""

from collections.abc import Iterable
from html import escape
from typing import Any

from vspace.core.examples import Example
from vspace.core.language import Language
from vspace.text import cell, printable, unquote

_STYLE = """
body { font: 11pt/1.4 sans-serif; max-width: 19cm; margin: 1cm auto; color: black; }
table { border-collapse: collapse; width: 100%; }
th, td { border: 1px solid #777; padding: 0.3em 0.5em; text-align: left; vertical-align: top; }
td { height: 2.4cm; overflow-wrap: anywhere; }
th:nth-child(2), th:nth-child(3) { width: 26%; }
th:nth-child(4) { width: 40%; }
tr { break-inside: avoid; }
"""


def sheet(
    language: Language[Any], examples: Iterable[Example], title: str, student: str = ""
) -> str:
    """One HTML page to print."""
    attributes = "".join(
        f"<li><b>{_text(a.name)}</b>: {_text(', '.join(a.values) or f'any {a.kind} number')}</li>"
        for a in language.attributes
    )
    rows = ["<tr><td>0</td><td>The start</td><td></td><td></td></tr>"]
    for number, example in enumerate(examples, 1):
        values = ", ".join(unquote(cell(value)) for value in example.instance)
        row = f"{_text(values)}, <b>{example.sign}</b>"
        rows.append(f"<tr><td>{number}</td><td>{row}</td><td></td><td></td></tr>")
    table = "\n".join(rows)
    return f"""<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<title>{_text(title)}</title>
<style>{_STYLE}</style>
<h1>{_text(title)}</h1>
<p>Name: {_text(student) or "_" * 40}</p>
<p>Run candidate elimination on these examples, in order, and write down S and G after each.
The hypothesis that covers everything is {_text(language.notated(language.top))}, and the one that
covers nothing is {_text(language.notated(language.bottom))}. The attributes are:</p>
<ul>{attributes}</ul>
<table>
<tr><th>Step</th><th>Example</th><th>S</th><th>G</th></tr>
{table}
</table>
</html>
"""


def _text(words: str) -> str:
    return escape(printable(words))
