"""The sandbox's guards, with small caps, on files and a server that each test sets up itself.

Each program also runs without the sandbox, or within the cap, to show that it would succeed.
"""

import os
import socket
import sys
from pathlib import Path

import pytest

from tests.conftest import write
from tests.verification.students import STUDENTS
from vspace import InputError
from vspace.verification import sandbox
from vspace.verification.marking import require_sandbox
from vspace.verification.programs import from_command, from_path
from vspace.verification.running import started


@pytest.fixture(params=["path", "command"])
def succeeds(request):
    """Whether a program runs to its end."""

    def run(source, is_sandboxed=True):
        write("lab.py", f"import os\n{source}\nprint('done')")
        program = (
            from_path("lab.py", None)
            if request.param == "path"
            else from_command([sys.executable, "lab.py"], is_sandboxed)
        )
        with started(program, 60, is_sandboxed) as runner:
            return runner.run("", None, "csv", {}).output == "done\n"

    return run


def test_no_network(succeeds):
    with socket.create_server(("127.0.0.1", 0)) as server:
        source = f"import socket\nsocket.create_connection({server.getsockname()}, 5)"
        assert succeeds(source, is_sandboxed=False) and not succeeds(source)


@pytest.mark.parametrize("place", ["home/notes.txt", "hw/keys/1.trace", "class/other/lab.py"])
def test_no_sight_of_other_files(succeeds, place, tmp_path_factory, monkeypatch):
    outside = tmp_path_factory.mktemp("outside")
    monkeypatch.setenv("HOME", str(outside / "home"))
    path = write(outside / place, "private")
    os.symlink(path, "link.txt")
    assert succeeds(f"os.stat({str(path)!r})", is_sandboxed=False)
    assert not succeeds(f"os.stat({str(path)!r})") and not succeeds("os.stat('link.txt')")


def test_beside_one_file_only_what_it_needs_is_copied():
    for name in ("helper.py", "mine.csv", "other_student.py", "key.txt"):
        write(f"class/{name}", "")
    write("outside.csv", "")
    write("class/lab.py", "import helper\nopen('/content/mine.csv'), open('../outside.csv')")
    assert sorted(from_path("class/lab.py", None).files) == ["helper.py", "lab.py", "mine.csv"]


def test_no_sight_of_the_environment(succeeds, monkeypatch):
    monkeypatch.setenv("TEST_VALUE", "private")
    source = "os.environ['TEST_VALUE']"
    assert succeeds(source, is_sandboxed=False) and not succeeds(source)


def test_only_the_scratch_folder_is_writable(succeeds, tmp_path):
    assert succeeds("os.mkdir('made')") and not Path("made").exists()
    assert not succeeds(f"os.mkdir({str(tmp_path / 'made')!r})") and not Path("made").exists()
    places = ["/", "/dev", "/usr/bin", os.path.dirname(os.__file__), sandbox.__file__]
    assert succeeds(f"assert all(os.statvfs(p).f_flag & os.ST_RDONLY for p in {places})")


def test_the_cap_on_memory(succeeds, monkeypatch):
    monkeypatch.setattr(sandbox, "CAPS", sandbox.Caps(memory=100 * 2**20))
    assert succeeds("bytearray(10 * 2**20)") and not succeeds("bytearray(120 * 2**20)")


def test_the_cap_on_processes(succeeds, monkeypatch):
    monkeypatch.setattr(sandbox, "CAPS", sandbox.Caps(processes=8))
    starts = "import subprocess\n[subprocess.Popen(['sleep', '20']) for _ in range({})]"
    assert succeeds(starts.format(2)) and not succeeds(starts.format(12))


def test_the_cap_on_the_scratch_folder(succeeds, monkeypatch):
    monkeypatch.setattr(sandbox, "CAPS", sandbox.Caps(disk=2**20))
    fills = "import tempfile\nwith tempfile.TemporaryFile() as file: file.write(bytes({}))"
    assert succeeds(fills.format(2**18)) and not succeeds(fills.format(2**21))


def test_a_program_with_packages_gets_its_verdict(vspace):
    done = vspace("verify --sandbox --format json", STUDENTS["pandas-slots"].written("lab"))
    assert done.json["mistake"] == "diagonal"


def test_without_bubblewrap_it_says_what_to_install(vspace, monkeypatch):
    require_sandbox()
    monkeypatch.setenv("PATH", os.getcwd())
    assert vspace("verify --sandbox", write("lab.py", "")).refused(
        "install bubblewrap", "container"
    )
    os.chmod(write("bwrap", "#!/bin/sh\necho 'no permission for namespaces' >&2; exit 1"), 0o700)
    with pytest.raises(InputError, match="no permission for namespaces"):
        require_sandbox()
