"""The bubblewrap command that keeps a program from the network and from the user's files."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from vspace.errors import InputError

_SYSTEM = [
    os.path.join(root, part)
    for root in ("/", "/usr", "/usr/local")
    for part in ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share")
    if (root, part) != ("/", "share")
]
"""Not all of /usr, since containers keep people's work in /usr/src."""
_SETTINGS = ("alternatives", "ld.so.cache", "fonts", "matplotlibrc", "java*", "python3*", "R")
"""What programs need of /etc."""
_WHERE_PYTHON_IS = """
import os, site, sys
print(sys.executable)
print(site.getuserbase())
for prefix in {sys.prefix, sys.base_prefix, os.path.realpath(sys.base_prefix)}:
    for part in ("bin", "lib", "lib64", "pyvenv.cfg"):
        print(os.path.join(prefix, part))
print(*(path for path in sys.path if path.endswith("-packages")), sep="\\n")
"""
_FIRST_UNUSED_USER = 50_000


class Caps(NamedTuple):
    memory: int = 2 * 2**30
    """In bytes, for each process."""
    processes: int = 64
    disk: int = 100 * 2**20

    def for_supervisor(self, is_python: bool) -> dict[str, int]:
        # Java and JavaScript reserve far more addresses than they ever use.
        memory = "RLIMIT_AS" if is_python else "RLIMIT_DATA"
        # Each sandbox of root's gets its own user, since the kernel counts processes by user.
        user = _FIRST_UNUSED_USER + os.getpid() % 10_000
        return {memory: self.memory, "RLIMIT_NPROC": self.processes, "RLIMIT_CORE": 0, "user": user}


CAPS = Caps()


def unavailable(cause: str) -> InputError:
    return InputError(
        f"there is no sandbox: {cause}. It needs Linux with bubblewrap (apt install bubblewrap). "
        "Or else run vspace without its sandbox, inside a container or a virtual machine."
    )


def in_sandbox(python: str, environment: dict[str, str]) -> list[str]:
    """The words that start this Python in a sandbox. It sees the system and its own packages."""
    bwrap = shutil.which("bwrap")
    if bwrap is None:
        raise unavailable("bwrap was not found")
    asked = subprocess.run([python, "-c", _WHERE_PYTHON_IS], capture_output=True, cwd="/")
    if asked.returncode:
        raise unavailable(f"{python} did not start")
    executable, user_packages, *places = os.fsdecode(asked.stdout).splitlines()
    words = [bwrap, "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    words += [f"--unshare-{kind}" for kind in ("net", "pid", "ipc", "uts", "cgroup-try")]
    if os.getuid() == 0:  # The supervisor uses these once, to become another user.
        words += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
    if b"--size" in subprocess.run([bwrap, "--help"], capture_output=True).stdout:
        words += ["--size", str(CAPS.disk)]
    words += ["--perms", "1777", "--tmpfs", "/tmp", "--proc", "/proc", "--dev", "/dev"]
    settings = (str(path) for name in _SETTINGS for path in Path("/etc").glob(name))
    words += _read_only([*_SYSTEM, *settings, *places, os.path.dirname(__file__)])
    words += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/tmp", "--clearenv"]
    path = os.pathsep.join([os.path.dirname(executable), "/usr/local/bin", os.defpath])
    own = {"PATH": path, "HOME": "/tmp", "LANG": "C.UTF-8", "PYTHONUSERBASE": user_packages}
    for name, value in (environment | own).items():
        words += ["--setenv", name, value]
    return [*words, executable]


def _read_only(places: list[str]) -> Iterator[str]:
    paths = sorted({Path(place) for place in places if os.path.exists(place)})
    for path in paths:
        if set(path.parents).isdisjoint(paths):
            yield from ("--perms", "755", "--dir", str(path.parent))
            yield from ("--ro-bind", str(path), str(path))
