"""The attributes that a model was trained on."""

from typing import NamedTuple

from vspace.core.examples import Attribute, Instance
from vspace.errors import InputError
from vspace.text import cells, cited, plural, series, unquote

_BRACKETS = ("[]", "{}", "()", "<>", "⟨⟩", "〈〉")


class Schema(NamedTuple):
    attributes: tuple[Attribute, ...]
    class_attribute: Attribute
    layout: tuple[str, ...]
    """The names of all the training file's columns, in order, with those left out."""
    declared: bool
    named: bool

    def instance(self, text: str) -> Instance:
        """The instance that somebody typed, with or without its class, and in any brackets."""
        text = text.strip()
        try:
            return self._instance(text)
        except InputError:
            if text[:1] + text[-1:] not in _BRACKETS:  # Tried second, as <=30 may be a value.
                raise
            return self._instance(text[1:-1])

    def _instance(self, text: str) -> Instance:
        written, width = cells(text), len(self.attributes)
        if len(written) == width + 1 and self.class_attribute.spellings.find(unquote(written[-1])):
            written.pop()
        if len(written) != width:
            names = series(cited(attribute.name) for attribute in self.attributes)
            found = plural(len(written), "value")
            raise InputError(f"{cited(text)} has {found}. Give one each for {names}.")
        try:
            pairs = zip(self.attributes, written, strict=True)
            return tuple(None if cell == "?" else a.read(unquote(cell)) for a, cell in pairs)
        except InputError as error:
            raise InputError(f"instance {cited(text)}: {error}") from None
