import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from vspace.cli.main import run

ROOT = Path(__file__).parent.parent
DATA = ROOT / "data"
COMMAND = str(Path(sys.executable).with_name("vspace"))


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code in (0, 1), self.err
        return json.loads(self.out)

    @property
    def lines(self):
        assert self.code == 0, self.err
        return self.out.splitlines()

    def refused(self, *words, code=2):
        """Whether this is one message that holds all the words."""
        errors = [line for line in self.err.splitlines() if not line.startswith("note: ")]
        assert (self.code, len(errors)) == (code, 1), self
        assert [word for word in words if word not in errors[0]] == [], errors[0]
        return True


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def vspace(capsys):
    """Runs a command line in this process. Words are split at blanks; pass a list to keep them."""

    def invoke(*parts):
        words = [w for p in parts for w in (p.split() if isinstance(p, str) else _listed(p))]
        return Result(run(words), *capsys.readouterr())

    return invoke


def _listed(part):
    return part if isinstance(part, list) else [str(part)]


def installed(*words, **options):
    """Runs the installed command, as a shell would."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 300} | options
    return subprocess.run([COMMAND, *map(str, words)], **options)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text.encode() if isinstance(text, str) else text)
    return name


def workload(*words):
    made = subprocess.check_output([sys.executable, ROOT / "tests/workloads.py", *map(str, words)])
    return write("-".join(map(str, words)) + ".arff", made)


def weka_sample(name):
    path = Path("/usr/share/doc/weka/examples") / name
    if not path.exists():
        pytest.skip("needs the sample data of Debian's weka package")
    return path
