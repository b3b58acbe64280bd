"""Answers to tea.arff as documents, made by the programs that students use."""

import subprocess
from html import escape

from tests.views.conftest import program

S = ["<Ø, Ø, Ø, Ø>", *["<breakfast, black, plain, without>"] * 2, "<?, black, plain, without>"]
S += ["<?, black, plain, ?>"] * 2
G = ["<?, ?, ?, ?>"] * 2 + ["<?, ?, plain, ?>, <?, black, ?, ?>"] * 4
STEPS = list(enumerate(zip(S, G, strict=True)))
STRAY = "<noon, ?, ?, ?>"

LINES = "".join(f"S{n} = {{{s}}}\nG{n} = {{{g}}}\n" for n, (s, g) in STEPS)
ROWS = "| Step | S | G |\n" + "".join(f"| {n} | {s} | {g} |\n" for n, (s, g) in STEPS)
SENTENCE = "After much thought about each of the five examples in the table of teas, " * 2 + "I end"


def html_lines(struck="", repeats=1):
    return repeats * "".join(
        f"<p>S<sub>{n}</sub> = {{{escape(s)}}}</p><p>G<sub>{n}</sub> = {{{escape(g)}{struck}}}</p>"
        for n, (s, g) in STEPS
    )


def html_table(options, cell="", repeats=1):
    rows = "".join(
        f"<tr><td {cell}>{n}</td><td {cell}>{escape(s)}</td><td {cell}>{escape(g)}</td></tr>"
        for n, (s, g) in STEPS
    )
    return f"<table {options}><tr><td>Step</td><td>S</td><td>G</td></tr>{rows * repeats}</table>"


def html_page(body):
    return f'<!doctype html><html><head><meta charset="utf-8"></head><body>{body}</body></html>'


def tex(text, size=""):
    text = text.replace("{", r"\{").replace("}", r"\}").replace("Ø", r"\emptyset")
    left, right = (r"\left", r"\right") if size == "left" else (size, size)
    return text.replace("<", left + r"\langle ").replace(">", right + r"\rangle ")


def tex_lines(size="", struck=""):
    return "".join(
        rf"$S_{n} = \{{{tex(s, size)}\}}$\par $G_{n} = \{{{tex(g, size)}{struck}\}}$\par "
        for n, (s, g) in STEPS
    )


def tex_table(columns, rule=""):
    def cell(text):
        return text.replace("<", r"$\langle$").replace(">", r"$\rangle$").replace("Ø", r"\O{}")

    rows = "".join(rf"{n} & {cell(s)} & {cell(g)} \\ {rule} " for n, (s, g) in STEPS)
    return rf"\begin{{tabular}}{{{columns}}} {rule} Step & S & G \\ {rule} {rows}\end{{tabular}}"


def by_libreoffice(folder, sources, ending):
    """Converts the sources in one run, because LibreOffice is slow to start."""
    filters = {"docx": "MS Word 2007 XML", "odt": "writer8", "rtf": "Rich Text Format"}
    subprocess.run(
        [
            program("soffice"),
            f"-env:UserInstallation={(folder / 'profile').as_uri()}",
            "--headless",
            *("--convert-to", f"{ending}:{filters.get(ending, 'writer_pdf_Export')}"),
            *("--outdir", folder, *sources),
        ],
        check=True,
        capture_output=True,
    )


def by_pdflatex(folder, body, preamble=""):
    (folder / "answer.tex").write_text(
        rf"\documentclass{{article}}{preamble}\begin{{document}}{body}\end{{document}}"
    )
    command = [program("pdflatex"), "-interaction=nonstopmode", "answer.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    return (folder / "answer.pdf").read_bytes()
