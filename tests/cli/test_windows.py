"""What differs on Windows, as far as it can be simulated."""

import errno
import ntpath
import os
import sys
from pathlib import Path
from unittest import mock

import click
import pytest

from tests.conftest import DATA, write
from vspace.cli import main, output


@pytest.fixture
def windows(monkeypatch):
    """Only for our own modules: click would go looking for a Windows console."""
    fake = mock.Mock(wraps=sys, platform="win32")
    monkeypatch.setattr("vspace.cli.main.sys", fake)
    monkeypatch.setattr("vspace.cli.inputs.sys", fake)


def test_wildcards_are_expanded(monkeypatch, capsys):
    for name in ("a[1].txt", "b.txt"):
        write(name, (DATA / "figure.trace").read_text())
    system = mock.Mock(wraps=os, environ=os.environ)
    system.name = "nt"
    monkeypatch.setattr(click.core, "os", system)
    monkeypatch.setattr(sys, "argv", ["vspace", "check", "-t", "figure.arff", "*.txt"])
    assert main.run() == 0 and "2 of 2" in capsys.readouterr().out
    monkeypatch.setattr(sys, "argv", ["vspace", "classify", "-t", "figure.arff", "?,red,circle"])
    assert main.run() == 0


def test_a_closed_pipe(windows, vspace):
    with mock.patch.object(output, "emit", side_effect=OSError(errno.EINVAL, "Invalid argument")):
        done = vspace("train -v -t", DATA / "figure.arff")
    assert (done.code, done.err) == (141, "")


def test_a_taxonomy_on_another_drive(vspace, monkeypatch):
    write("groups.toml", (DATA / "cards.toml").read_text())
    monkeypatch.setattr(os.path, "relpath", lambda *_: ntpath.relpath("D:\\x", "C:\\y"))
    assert vspace("generate -o quiz -t cards.arff --taxonomy groups.toml").code == 0
    assert vspace("check --strict quiz.trace").code == 0


def test_options_files_keep_backslashes_and_name_no_installed_path(windows, vspace):
    vspace("generate -o quiz -t cards.arff --taxonomy cards.toml")
    assert Path("quiz.options").read_text() == "--taxonomy cards.toml\n"
    write("sub\\groups.toml", (DATA / "cards.toml").read_text())
    write("quiz.options", "--taxonomy sub\\groups.toml")
    assert vspace("check --strict quiz.trace").code == 0
