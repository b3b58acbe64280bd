"""The installed command among pipes, signals, terminals and limits."""

import gzip
import os
import pty
import re
import resource
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from tests.conftest import COMMAND, DATA, installed, workload, write
from vspace import __version__, files

HOSTILE = "a\x1b]0;x\x07,b\x9b,c\n[red]\x1b[2J,:smile:,y\x1b\np,q,n\x1b\n"


def on_terminal(*words, **environment):
    reader, terminal = pty.openpty()
    environment = {"PATH": os.environ["PATH"], "TERM": "xterm", "COLUMNS": "30"} | environment
    with subprocess.Popen([COMMAND, *words], stdout=terminal, stderr=terminal, env=environment):
        os.close(terminal)
        shown = b""
        with suppress(OSError):
            while chunk := os.read(reader, 65536):
                shown += chunk
    os.close(reader)
    return shown.decode().replace("\r\n", "\n")


def uncoloured(text):
    return re.sub(r"\x1b\[[0-9;?]*[mhlK]|\x1b\[1A|\r", "", text)


def test_a_terminal_gets_the_same_text_in_colour():
    words, trace = (
        ("train", "-t", str(DATA / "figure4.arff"), "-v"),
        (DATA / "figure4.trace").read_text(),
    )
    shown = on_terminal(*words)
    assert "\x1b[" in shown and uncoloured(shown).endswith(trace)
    assert on_terminal(*words, NO_COLOR="1") == trace


def test_hints_and_times_are_for_terminals_only():
    shown = on_terminal("train", "-t", "figure3.arff")
    assert "vspace why" in shown and "Time taken" in shown
    assert installed("train", "-t", DATA / "figure3.arff").stderr == b""


def test_long_work_shows_progress():
    assert "Counting (" in on_terminal(
        "count", "-t", workload("dense", 60, 300), "--max-seconds", "2"
    )


@pytest.mark.parametrize(
    "command",
    [
        "train -P -i",
        "train --format explain",
        "train -p 1-2",
        "train -v --format json",
        "train --format markdown",
        "convert",
        "rules",
        "why",
        "list",
        "classify p,q",
        "train --ignore z",
    ],
)
def test_control_characters_never_come_out_raw(vspace, command):
    done = vspace(command, "-t", write("d.csv", HOSTILE), ["--header", "--positive", "y\x1b"])
    shown = done.out + done.err
    assert done.code == (2 if "--ignore" in command else 0)
    assert re.search(r"\\033|\\u001b", shown)
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f]", shown)


def test_rich_takes_no_value_for_markup():
    write("d.csv", "a,b,c\nred,:smile:,yes\nq,q,no\n")
    assert "S = [[red]]" in uncoloured(on_terminal("train", "-v", "-t", "d.csv", "--ignore", "b"))
    assert "S = [[red,:smile:]]" in uncoloured(on_terminal("train", "-v", "-t", "d.csv"))


def test_bytes_do_not_depend_on_the_locale():
    write("d.csv", "a,c\nmontaña,yes\nmar,no\n")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii", "PYTHONUTF8": "0"}
    assert installed("list", "-t", "d.csv", env=ascii_only).stdout == "[montaña]\n".encode()


@pytest.mark.parametrize(("ending", "code"), [("close", 141), ("interrupt", 130)])
def test_ending_from_outside(ending, code):
    words = [COMMAND, "list", "--boundary", "G", "-t", workload("haussler", 40)]
    listen = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=listen
    ) as process:
        assert process.stdout.readline().startswith(b"[")
        if ending == "close":
            process.stdout.close()
        else:
            process.send_signal(signal.SIGINT)
            process.stdout.read()
        assert (process.stderr.read(), process.wait()) == (b"", code)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk():
    with open("/dev/full", "w") as full:
        done = installed("train", "-t", DATA / "figure.arff", stdout=full)
    assert (done.returncode, done.stderr) == (
        2,
        b"error: cannot write the output: No space left on device.\n",
    )


def test_a_failed_write_keeps_the_old_file():
    write("x.svg", "old")
    small = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))  # noqa: E731
    done = installed("draw", "-t", "lattice.arff", "-o", "x.svg", "--force", preexec_fn=small)
    assert b"too large" in done.stderr
    assert (done.returncode, os.listdir(), Path("x.svg").read_text()) == (2, ["x.svg"], "old")


def test_files_that_are_not_data(vspace, monkeypatch):
    packed = gzip.compress((DATA / "figure.arff").read_bytes())
    assert vspace("train -t", write("d.gz", packed[:-12])).refused("cut short")
    assert vspace("train -t", write("d.xlsx", b"PK\x03\x04\x00\x00")).refused("binary")
    assert vspace("train -t .").refused("folder")
    assert vspace("train -t nothing.arff").refused("nothing.arff", "No such file")
    assert vspace("train -t", write("d.csv", "a,b\n" + "x" * (files.MAX_LINE + 1))).refused(
        "line 2", "limit"
    )
    monkeypatch.setattr(files, "MAX_TEXT", 100)
    assert vspace("train -t figure.arff").refused("limit")


def test_a_huge_G_stops_within_its_memory():
    data = workload("haussler", 40)
    capped = lambda: resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))  # noqa: E731
    done = installed("train", "-t", data, "-v", stdout=subprocess.DEVNULL, preexec_fn=capped)
    assert done.returncode == 3 and b"--max-boundary" in done.stderr and b"count" in done.stderr
    assert (
        b"41              100      %"
        in installed("train", "-t", data, "-o", preexec_fn=capped).stdout
    )


def test_twelve_thousand_attributes(vspace):
    width = 12_000
    rows = ["t" * width + "y", "f" * 3 + "t" * (width - 3) + "n", "t" * (width - 2) + "ffn"]
    write("d.csv", "\n".join(map(",".join, rows)))
    assert len(vspace("train -t d.csv -v --format json").json["G"]) == 6
    assert (
        vspace("count -t d.csv")
        .lines[-1]
        .split()[-1]
        .endswith(str(21 * pow(2, width - 5, 10**9) % 10**9))
    )
    for command in (
        "list --limit 2",
        "query",
        "rules",
        "why",
        "classify -T d.csv",
        "draw -o x.svg",
    ):
        assert vspace(command, "-t d.csv").code == 0


def test_version_usage_and_completion():
    assert installed("--version").stdout == f"vspace {__version__}\n".encode()
    assert [installed(*words).returncode for words in ([], ["tarin"], ["train"])] == [2, 2, 2]
    asked = {
        "_VSPACE_COMPLETE": "bash_complete",
        "COMP_WORDS": "vspace train --pos",
        "COMP_CWORD": "2",
    }
    assert installed(env=os.environ | asked).stdout == b"plain,--positive\n"
