"""Files are written whole or not at all, whatever else happens at the same time."""

import fcntl
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conftest import write
from vspace import files
from vspace.errors import InputError
from vspace.files import Target, write_all


def folder():
    return {str(path): path.is_file() and path.read_text() for path in Path().rglob("*")}


def test_no_other_run_writes_between_the_comparison_and_the_rename(monkeypatch):
    write("m", "old")
    first, second = Target("m", force=True), Target("m", force=True)
    rename = os.replace

    def interfere(*paths):
        monkeypatch.setattr(os, "replace", rename)
        with pytest.raises(InputError, match="locked"):
            second.write("second")
        rename(*paths)

    monkeypatch.setattr(files, "LOCK_SECONDS", 0.05)
    monkeypatch.setattr(os, "replace", interfere)
    first.write("first")
    with pytest.raises(InputError, match="has changed"):
        second.write("second")
    assert folder() == {"m": "first"}


def test_a_run_waits_for_the_lock(monkeypatch):
    holder = os.open(".", os.O_RDONLY)
    fcntl.flock(holder, fcntl.LOCK_EX)
    waits = []
    monkeypatch.setattr(files.time, "sleep", lambda _: waits.append(os.close(holder)))
    Target("m").write("new")
    assert (len(waits), folder()) == (1, {"m": "new"})


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
@pytest.mark.parametrize("moment", ["fsync", "replace"])
def test_a_signal_leaves_no_draft(name, moment):
    write("m", "old")
    program = f"""
import os, signal
from vspace.files import Target
signal.signal(signal.{name}, signal.SIG_DFL)
step = os.{moment}
os.{moment} = lambda *given: (signal.raise_signal(signal.{name}), step(*given))
Target("m", force=True).write("new")
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == -getattr(signal, name)
    assert folder() == {"m": "new"}


def test_a_failure_puts_every_file_back(monkeypatch):
    write("a", "old a")
    write("b", "old b")
    rename = os.replace

    def fail_at_the_last(draft, path):
        if path.endswith("d"):
            raise OSError(28, "No space left on device")
        rename(draft, path)

    monkeypatch.setattr(os, "replace", fail_at_the_last)
    contents = {"a": "new a", "b": None, "new/c": "c", "new/d": "d"}
    with pytest.raises(InputError, match="cannot write new/d: No space"):
        write_all({Target(name, force=True): text for name, text in contents.items()})
    assert folder() == {"a": "old a", "b": "old b"}


def test_files_are_written_and_removed_together():
    write("a", "old")
    write_all({Target("a", force=True): None, Target("deep/er/b"): b"b"})
    assert folder() == {"deep": False, "deep/er": False, "deep/er/b": "b"}


def test_a_link_and_the_mode_are_kept():
    Path(write("real", "old")).chmod(0o600)
    os.symlink("real", "link")
    Target("link", force=True).write("new")
    assert Path("link").is_symlink() and Path("real").read_text() == "new"
    assert Path("real").stat().st_mode & 0o777 == 0o600
