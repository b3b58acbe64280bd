"""For the benchmark: a download from Moodle in text, Word and PDF, and its worksheet.

Usage: python -m tests.course.mixed_download ASSIGNMENT. Every fourth answer has a slip in it.
"""

import random
import sys
from html import escape
from pathlib import Path

import vspace
from tests.answers.making import by_libreoffice, html_page
from tests.course.mock_sites import download, moodle_worksheet

PROSE = "I took the examples in the order of the sheet, and checked each of them twice. " * 6


def lines_of(data, rng, has_slip):
    language = vspace.Conjunctions(data.attributes)
    steps = list(vspace.candidate_elimination(language, data.examples()))
    slip = rng.randrange(1, len(steps) - 1) if has_slip else None
    yield PROSE
    for number, step in enumerate(steps):
        G = [*step.G, language.top] if number == slip else step.G
        for name, members in (("S", step.S), ("G", G)):
            written = (f"<{language.show(h)[1:-1].replace(',', ', ')}>" for h in members)
            yield f"{name}{number} = {{{', '.join(written)}}}"


def main(folder):
    ids = sorted(path.stem for path in Path(folder, "keys").glob("*.trace"))
    rng, made = random.Random(1), Path("answers-by-hand").resolve()
    made.mkdir()
    for place, id in enumerate(ids):
        lines = list(lines_of(vspace.load(f"{folder}/sheets/{id}.arff"), rng, place % 4 == 0))
        page = html_page("".join(f"<p>{escape(line)}</p>" for line in lines))
        (made / f"{id}.txt").write_text("\n".join(lines))
        (made / f"{id}.html").write_text(page)
    endings = ["txt", "docx", "pdf"]
    for start, ending in enumerate(endings[1:], 1):
        by_libreoffice(made, [made / f"{id}.html" for id in ids[start::3]], ending)
    people = [(place + 1, f"Student {id}", id) for place, id in enumerate(ids)]
    files = {}
    for (number, name, id), ending in zip(people, endings * len(ids), strict=False):
        path = f"{name}_{number}_assignsubmission_file/answer.{ending}"
        files[path] = (made / f"{id}.{ending}").read_bytes()
    download("download.zip", files)
    moodle_worksheet(people)


if __name__ == "__main__":
    main(sys.argv[1])
