"""The process that runs a program, once for each request, each time in a new scratch folder.

It is a script for the program's own Python, so it imports nothing of vspace. Requests and replies
are lines of JSON. When its input ends, it stops the program and removes the folder. So nothing is
left behind, however vspace itself was stopped.
"""

from __future__ import annotations

import base64
import importlib
import json
import os
import select
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

if TYPE_CHECKING:
    from vspace.verification import handover
else:
    import handover

CAN_FORK = sys.platform == "linux"
_SECONDS_BETWEEN_LOOKS = 0.003


def serve() -> None:
    settings = json.loads(sys.stdin.readline())
    if settings["caps"]:
        _lower_rights(settings["caps"])
    files = {name: base64.b64decode(content) for name, content in settings["files"].items()}
    # pandas takes a hundred times longer to import than a learner takes to run.
    for module in settings["imports"] if CAN_FORK else ():
        with suppress(Exception, SystemExit), redirect_stdout(sys.stderr):
            importlib.import_module(module)
    print(json.dumps(sys.version.split()[0]), flush=True)
    for line in sys.stdin:
        with tempfile.TemporaryDirectory(prefix="vspace-") as scratch:
            reply = _run(json.loads(line), files, Path(scratch).resolve())
        print(json.dumps(reply), flush=True)


def _lower_rights(caps: dict[str, int]) -> None:
    import resource

    if os.getuid() == 0:  # The cap on processes does not hold for root.
        os.setgroups([])
        os.setgid(caps["user"])
        os.setuid(caps["user"])
    for name, cap in caps.items():
        if name.startswith("RLIMIT_"):
            resource.setrlimit(getattr(resource, name), (cap, cap))


def _run(request: dict[str, Any], files: dict[str, bytes], scratch: Path) -> dict[str, Any]:
    folder = scratch / "folder"
    data = _fill(folder, {} if request["folder"] else files, request)
    words = [word.replace("{}", str(data)) for word in request["words"]]
    job = {**request, "words": words, "data": str(data), "notes": str(scratch / "notes")}
    # Files and not pipes, which a child that lives on would hold open.
    with open(scratch / "out", "w+b") as out, open(scratch / "err", "w+b") as err:  # noqa: SIM117
        with open(job["notes"], "w+b") as notes:
            try:
                process = _start(job, request["folder"] or str(folder), out, err)
            except OSError as error:
                return {"cannot_start": error.strerror}
            try:
                stopped = _wait(process, request, out, err)
            finally:
                had_children = _kill(process)
            output, errors, noted = (_text(f, request["most_output"]) for f in (out, err, notes))
    for place in (folder, scratch):
        output, errors = (text.replace(f"{place}{os.sep}", "") for text in (output, errors))
    return {
        "output": output,
        "errors": errors,
        "code": process.poll(),
        "stopped": stopped,
        "left_children": had_children and not stopped,
        "opened": list(dict.fromkeys(noted.splitlines())),
    }


def _fill(folder: Path, files: dict[str, bytes], request: dict[str, Any]) -> Path:
    """Write the program's files and the data. Without text, the data file is left out."""
    folder.mkdir()
    name, text = request["file"], request["text"]
    contents = {folder / path: content for path, content in files.items() if path != name}
    # Python is handed a file outside its folder, where the program does not write over it.
    is_by_name = name and not request["cells"]
    data = Path(folder, name) if is_by_name else Path(folder.parent, request["default"])
    if text is not None:
        contents[data] = contents[folder / name if name else data] = text.encode()
    for path, content in contents.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        path.chmod(0o700)
    return data


class _Forked:
    """A Python program in a copy of this process. It has what is needed of a Popen."""

    def __init__(self, job: dict[str, Any], folder: str, out: IO[bytes], err: IO[bytes]) -> None:
        self._code: int | None = None
        self.pid = os.fork()
        if self.pid == 0:
            code = 1
            try:
                os.setsid()
                os.chdir(folder)
                for number, file in enumerate([os.open(os.devnull, 0), out.fileno(), err.fileno()]):
                    os.dup2(file, number)
                code = handover.run(job)
            finally:
                os._exit(code)

    def poll(self, options: int = 1) -> int | None:
        """Unless `options` is 0, it does not wait."""
        if self._code is None:
            pid, status = os.waitpid(self.pid, options)
            self._code = os.waitstatus_to_exitcode(status) if pid else None
        return self._code

    def wait(self) -> None:
        self.poll(0)

    def kill(self) -> None:
        if self._code is None:
            os.kill(self.pid, signal.SIGKILL)


def _start(
    job: dict[str, Any], folder: str, out: IO[bytes], err: IO[bytes]
) -> _Forked | subprocess.Popen[bytes]:
    words = job["words"]
    if job["cells"] and CAN_FORK:
        return _Forked(job, folder, out, err)
    if job["cells"]:
        saved = Path(job["notes"]).with_name("job.json")
        saved.write_text(json.dumps(job))
        words = [sys.executable, handover.__file__, str(saved)]
    return subprocess.Popen(
        words, cwd=folder, stdin=subprocess.DEVNULL, stdout=out, stderr=err, start_new_session=True
    )


def _wait(
    process: _Forked | subprocess.Popen[bytes], request: dict[str, Any], *streams: IO[bytes]
) -> str | None:
    """Why the program must be stopped, or None once it has ended by itself."""
    end = time.monotonic() + request["timeout"]
    while True:
        has_ended = process.poll() is not None
        if sum(os.fstat(stream.fileno()).st_size for stream in streams) > request["most_output"]:
            return "output"
        if has_ended:
            return None
        if time.monotonic() > end:
            return "time"
        if sys.platform == "win32":
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        elif select.select([sys.stdin], [], [], _SECONDS_BETWEEN_LOOKS)[0]:
            sys.exit()  # No request comes during a run, so vspace has ended.


def _kill(process: _Forked | subprocess.Popen[bytes]) -> bool:
    """Stop it and its children, and say whether there was any to stop."""
    try:
        os.killpg(process.pid, signal.SIGKILL)
    except (AttributeError, OSError):  # Windows has no process groups.
        process.kill()
        return False
    finally:
        process.wait()
    return True


def _text(stream: IO[bytes], most: int) -> str:
    stream.seek(0)
    return stream.read(most).decode("utf-8", "replace")


if __name__ == "__main__":
    del sys.path[0]  # The program may have modules with the same names as those beside this one.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    serve()
