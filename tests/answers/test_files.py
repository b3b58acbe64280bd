"""Whatever is handed in gives its text, or one message that says why not."""

import gzip
import io
import json
import sys
import zipfile

import pytest
from PIL import Image

from tests.answers.making import LINES
from tests.conftest import ROOT, write
from vspace.answers import submissions
from vspace.answers.documents import text_of
from vspace.answers.submissions import submissions_in
from vspace.errors import InputError

CHECK = ["check", "-t", str(ROOT / "tests/answers/tea.arff")]
WRONG = LINES.replace("G5 = {<?, ?, plain, ?>, ", "G5 = {")


def zipped(files, method=zipfile.ZIP_STORED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def verdicts(done):
    return {r["trace"]: r["ok"] for r in json.loads(done.out)}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_names_the_encoding(vspace, encoding):
    write("a.txt", ("\ufeff" + LINES).replace("\n", "\r\n").encode(encoding))
    assert vspace(CHECK, "a.txt").code == 0


def test_the_option_overrules_a_byte_order_mark(vspace):
    assert text_of("a.txt", b"\xff\xfeab", "latin-1") == "ÿþab"
    write("a.txt", LINES.encode("utf-16-le"))
    assert vspace(CHECK, "a.txt").refused("--trace-encoding utf-16")
    assert vspace(CHECK, "a.txt --trace-encoding utf-16-le").code == 0


@pytest.mark.parametrize("form", ["jpeg", "png", "gif", "tiff", "bmp", "webp"])
@pytest.mark.parametrize("options", ["", "--marks 10", "--require steps"])
def test_a_photo_needs_a_person_and_gets_no_mark(vspace, form, options):
    Image.new("L", (9, 9)).save("answer.txt", form)
    done = vspace(CHECK, "answer.txt", options)
    assert done.refused("photo", "needs a person")
    assert done.out == ""


def test_source_code_is_never_an_answer(vspace):
    assert vspace(CHECK, write("a.py", LINES)).refused("source code")
    write("class/a.py", WRONG)
    write("class/a.txt", LINES)
    done = vspace(CHECK, "class --format json")
    assert (verdicts(done), "class/a.py" in done.err) == ({"class/a.txt": True}, True)


def notebook(*cells):
    return write("a.ipynb", json.dumps({"cells": cells, "nbformat": 4}))


def code(source, *outputs):
    return {"cell_type": "code", "source": source.splitlines(True), "outputs": outputs}


def test_a_notebook_gives_its_outputs_and_markdown_but_not_its_code(vspace):
    start, label, end = LINES.partition("S3")
    printed = {"output_type": "stream", "name": "stdout", "text": start.splitlines(True)}
    markdown = {"cell_type": "markdown", "source": label + end}
    assert vspace(CHECK, notebook(code(WRONG, printed), markdown, code(WRONG))).code == 0
    assert vspace(CHECK, notebook(code(LINES))).refused("only source code")


def test_a_warning_in_a_notebook_does_not_bring_in_its_code():
    warning = {"output_type": "stream", "name": "stderr", "text": "a.py:3: Warning\n  G = [1]\n"}
    shown = {"output_type": "execute_result", "data": {"text/plain": "S = []"}}
    data = json.dumps({"cells": [code("", warning, shown)]}).encode()
    assert text_of("a.ipynb", data).split() == ["S", "=", "[]"]


def test_a_missing_extra_names_the_command_that_installs_it(vspace, monkeypatch):
    monkeypatch.delitem(sys.modules, "vspace.answers.documents.pdf", raising=False)
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    assert vspace(CHECK, write("a.pdf", "%PDF-1.4")).refused("pip install", "[documents]")


def test_a_zip_file_is_a_folder_with_one_more_inside(vspace):
    inner = zipped({"b.txt": WRONG, "deeper.zip": zipped({"c.txt": LINES})})
    junk = dict.fromkeys(["Thumbs.db", "__MACOSX/._a.txt", "x/.DS_Store", "~$a.docx"], "x")
    write("all.zip", zipped({"x/a.txt": LINES, "b.zip": inner} | junk))
    done = vspace(CHECK, "all.zip --format json")
    assert verdicts(done) == {
        "all.zip/b.zip/b.txt": False,
        "all.zip/b.zip/deeper.zip": False,
        "all.zip/x/a.txt": True,
    }
    assert "Unpack it" in json.loads(done.out)[1]["reasons"][0]


def test_a_table_of_steps_in_a_folder_is_an_answer_and_data_is_not():
    write("class/a.csv", 'Step;S;G\n0;"(0,0)";"(?,?)"\n')
    write("class/tea.csv", "hour,leaf\nnoon,green\n")
    with submissions_in("class") as files:
        assert [file.path for file in files if not file.is_data()] == ["a.csv"]


def test_names_in_utf_8_need_no_flag():
    data = zipped({"Zo__.txt": ""}).replace(b"Zo__", "Zoë".encode())
    with submissions_in(write("a.zip", data)) as files:
        assert [file.path for file in files] == ["Zoë.txt"]


@pytest.mark.parametrize(
    "method",
    [zipfile.ZIP_LZMA, zipfile.ZIP_BZIP2, zipfile.ZIP_DEFLATED],
    ids=["lzma", "bz2", "zlib"],
)
def test_a_damaged_member_costs_only_itself(vspace, method):
    data = zipped({"a.txt": LINES, "b.txt": LINES}, method)
    done = vspace(CHECK, write("a.zip", data[:45] + b"\xff" * 9 + data[54:]), "--format json")
    assert done.refused("cannot read a.zip/a.txt")
    assert verdicts(done) == {"a.zip/a.txt": False, "a.zip/b.txt": True}


@pytest.mark.parametrize("limit", ["MAX_FILES", "MAX_ARCHIVE"])
def test_a_zip_file_past_a_limit_is_refused(vspace, monkeypatch, limit):
    monkeypatch.setattr(submissions, limit, 1)
    assert vspace(CHECK, write("a.zip", zipped({"a": "S", "b": "G"}))).refused("past the limit")


def test_a_member_that_unpacks_past_the_limit_is_refused():
    data = zipped({"a.txt": gzip.compress(b" " * 5_000_001)})
    with (
        submissions_in(write("a.zip", data)) as files,
        pytest.raises(InputError, match="5,000,000"),
    ):
        files[0].text()
