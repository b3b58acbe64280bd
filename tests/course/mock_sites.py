"""What Moodle and Canvas export, and the rules by which they import, as their source has them."""

import csv
import io
import re
import zipfile
from html import unescape
from pathlib import Path

from tests.conftest import write

MOODLE = {
    "English": (
        "Participant ",
        "Identifier,Full name,ID number,Status,Grade,Maximum grade,Grade can be changed,"
        "Last modified (submission),Online text,Last modified (grade),Feedback comments",
        "Monday, 5 October 2026, 9:15 AM",
    ),
    "German": (
        "Teilnehmer/in",
        "ID,Vollständiger Name,ID-Nummer,Status,Bewertung,Bestwertung,"
        "Bewertung kann geändert werden,Zuletzt geändert (Abgabe),Texteingabe online,"
        "Zuletzt geändert (Bewertung),Feedback als Kommentar",
        "Montag, 5. Oktober 2026, 09:15",
    ),
    # vspace knows none of these headings.
    "Russian": (
        "Участник",
        "Идентификатор,Полное имя,Номер,Статус,Оценка,Максимум,Можно изменить,"
        "Последнее изменение работы,Текст,Последнее изменение оценки,Отзыв",
        "понедельник, 5 октября 2026, 09:15",
    ),
    "Japanese": (
        "参加者",
        "識別子,氏名,番号,状態,評点,最大評点,変更可,更新 (提出),テキスト,更新 (評定),コメント",
        "2026年 10月 5日(月曜日) 09:15",
    ),
}


def table(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def saved(path, rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return write(path, "\ufeff" + text.getvalue())


def download(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def key(id, folder="hw"):
    return Path(folder, "keys", id.replace("/", "%2F") + ".trace").read_text()


def gradebook(folder="hw"):
    header, *rows = table(f"{folder}/marks/gradebook.csv")
    return {row[0]: dict(zip(header, row, strict=True)) for row in rows}


def moodle_worksheet(people, language="English", blind=False, on_site=None, online_text=""):
    """Each person is a number, a name and an ID number. `on_site` has grades and comments."""
    prefix, header, date = MOODLE[language]
    maximum = "10.00" if language in ("English", "Japanese") else "10,00"
    rows = [header.split(",")]
    for number, name, id in people:
        grade, comment = (on_site or {}).get(number, ("", ""))
        modified = date if grade or comment else "-"
        rest = [grade, maximum, "Yes", date, online_text, modified, comment]
        rows.append([f"{prefix}{number}", name, id, "Submitted", *rest])
    return saved("worksheet.csv", [[row[0], *row[3:]] if blind else row for row in rows])


def moodle_import(path, language="English"):
    """The grade and the comment that Moodle would save for each participant's number."""
    prefix, headings, _ = MOODLE[language]
    identifier, _, _, _, grade, _, _, _, _, modified, comment = headings.split(",")
    assert '\\"' not in Path(path).read_text(), "PHP takes this for an escape"
    header, *rows = table(path)
    assert {identifier, grade, modified} <= set(header) and header[0] != comment
    found = {}
    for cells in (dict(zip(header, row, strict=True)) for row in rows):
        mark = float(cells[grade].replace(",", "."))
        assert 0 <= mark <= 10 and cells[grade] != "0"
        shown = unescape(re.sub("<[^>]*>", "", cells[comment].replace("<br>", "\n")))
        found[int(cells[identifier].encode()[len(prefix.encode()) :])] = mark, shown
    return found


def moodle_feedback(path):
    """The text that each participant's number would get."""
    found = {}
    for name, text in unzipped(path).items():
        folder, file = name.split("/")
        _, number, *plugin, last = folder.split("_")
        assert (plugin, last) == (["assignsubmission", "file"], "")
        assert folder[0] not in ".~" and file[0] not in ".~"
        found[int(number)] = text
    return found


def canvas_export(people, split_names=False, separator=",", on_site=None):
    """Each person is a user ID, "Last, First" and an SIS ID."""

    def name(text):
        return [*text.split(", "), ""][:2] if split_names else [text]

    start = ["LastName", "FirstName"] if split_names else ["Student"]
    columns = ["ID", "SIS User ID", "SIS Login ID", "Section", "hw 0 (8800)", "hw (8801)"]
    rows = [
        [*start, *columns, "Current Score"],
        [*name(""), "", "", "", "", "", "Manual Posting", ""],
        [*name("    Points Possible"), "", "", "", "", "5.00", "10.00", "(read only)"],
        *(
            [*name(text), number, sis, f"u{number}", "A", "5", (on_site or {}).get(number, ""), ""]
            for number, text, sis in people
        ),
        [*name("Student, Test"), 9999, "", "5f" * 20, "A", "", "", ""],
    ]
    return saved("export.csv", rows, separator)


def canvas_import(path):
    """The points by user ID, for each column that Canvas would take as an assignment."""
    header, *rows = table(path)
    assert header[:3] == ["Student", "ID", "Section"]
    rows = [row for row in rows if "Points Possible" not in row[0]]
    return {
        title: {int(row[1]): float(row[place]) for row in rows}
        for place, title in enumerate(header[3:], 3)
    }


def canvas_feedback(path):
    """The text for each pair of user ID and attachment ID."""
    found = {}
    for name, text in unzipped(path).items():
        pieces = [piece for piece in name.split("_") if piece != "LATE"]
        assert not pieces[-1].startswith("link")
        found[tuple(int(piece) for piece in pieces if piece.isdigit())[:2]] = text
    return found
