"""A command line as the judge of configurations, with the exit codes of git bisect run."""

import re
import shlex
import subprocess
from collections.abc import Mapping, Sequence

from vspace._util.errors import InputError
from vspace._util.notation import exact
from vspace._util.prose import cited, suggestion
from vspace.core.attributes import Attribute, Value

_SKIP = 125
_STANDARD_ERROR = 2


class Command:
    """It is split into words first, and then {NAME} becomes a value, so no value can split."""

    def __init__(self, text: str, attributes: Sequence[Attribute]) -> None:
        try:
            self._words = shlex.split(text)
        except ValueError as error:
            raise InputError(
                f"`test` cannot be split into words: {error}. Check its quotes."
            ) from None
        if not self._words:
            raise InputError("`test` is empty. Give a command, such as './build.sh {NAME}'.")
        names = [attribute.name for attribute in attributes]
        self._places = re.compile("|".join(re.escape(f"{{{name}}}") for name in names))
        self.unused = [name for name in names if not any(f"{{{name}}}" in w for w in self._words)]
        """The attributes that the command never sees."""
        if split := [name for name in self.unused if f"{{{name}}}" in text]:
            raise InputError(f"`test` is split into words first, so put {{{split[0]}}} in quotes.")
        # Other braces may be the command's own, unless they look like a slip for a missing name.
        others = re.findall(
            r"(?<!\$)\{([^\W\d][\w-]*)\}", self._places.sub("", " ".join(self._words))
        )
        if others and self.unused:
            raise InputError(
                f"`test` has {{{others[0]}}}, and there is no attribute {cited(others[0])}. "
                + suggestion(others[0], self.unused)
            )

    def __call__(self, settings: Mapping[str, Value]) -> bool | None:
        """Whether it fails with these settings, or None if it cannot tell."""

        def value(place: re.Match[str]) -> str:
            found = settings[place[0][1:-1]]
            return exact(found) if isinstance(found, int | float) else found or ""

        words = [self._places.sub(value, word) for word in self._words]
        try:
            # Its output joins our notes, so that standard output holds only results.
            code = subprocess.run(
                words, stdin=subprocess.DEVNULL, stdout=_STANDARD_ERROR
            ).returncode
        except (OSError, ValueError) as error:
            raise InputError(
                f"cannot run {cited(words[0])}: {getattr(error, 'strerror', error)}. "
                "No shell reads `test`: name a program, or use sh -c '...'."
            ) from None
        if not 0 <= code <= _SKIP:
            ending = f"was killed by signal {-code}" if code < 0 else f"exited {code}"
            raise InputError(
                f"{cited(shlex.join(words))} {ending}, which stops the search. "
                "Exit 0 to pass, 1 to 124 to fail, or 125 to skip. "
                "To count a crash as a failure, use sh -c '... || exit 1'."
            )
        return None if code == _SKIP else code != 0
