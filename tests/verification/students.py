"""The students' folders that students.txt holds."""

import json
import re
from pathlib import Path
from typing import NamedTuple


class Student(NamedTuple):
    verdict: str
    files: dict[str, bytes]

    def written(self, folder):
        for name, content in self.files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content)
        return str(folder)


def notebook(text):
    cells = [{"cell_type": "code", "source": cell} for cell in text.split("\n%%\n")]
    return json.dumps({"cells": cells, "nbformat": 4})


def _read():
    text = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8")
    parts, students = {}, {}
    for name, verdict, body in re.findall(r"(?ms)^=== (\S+) (\S+)\n(.*?)\n*(?=^===|\Z)", text):
        body = re.sub(r"(?m)^@(\S+)$", lambda line: parts[line[1]], body)
        if verdict == "part":
            parts[name] = body
            continue
        files = re.findall(r"(?ms)^--- (\S+)\n(.*?)\n*(?=^---|\Z)", body)
        students[name] = Student(
            verdict,
            {n: (notebook(t) if n.endswith(".ipynb") else t + "\n").encode() for n, t in files},
        )
    return parts, students


PARTS, STUDENTS = _read()
