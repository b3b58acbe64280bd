"""The vspace command as a process of its own. python -m vspace runs it too."""

import gc
import sys


def start() -> None:
    # Modules, and a G of many small tuples, hold no garbage: searching them for it is wasted.
    gc.set_threshold(100_000)
    try:
        from vspace.cli import main, output

        with output.standard_streams():
            code = main.run()
    except KeyboardInterrupt:  # While still importing.
        code = 130
    gc.freeze()  # Nor need Python search them on its way out.
    sys.exit(code)


if __name__ == "__main__":
    start()
