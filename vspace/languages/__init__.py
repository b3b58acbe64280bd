"""What can a hypothesis say? One module for each language, and one line here."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any

from vspace.core.examples import Example, checked
from vspace.core.language import Language
from vspace.core.space import Space
from vspace.errors import InputError
from vspace.limits import DEFAULT_LIMITS, Limits
from vspace.text import cited, series

LANGUAGES = {
    "conjunctions": "conjunctions.Conjunctions",
    "pairs": "pairs.Pairs",
    "sets": "sets.Sets",
    "unbiased": "unbiased.Unbiased",
}
"""Each class takes the attributes, and a taxonomy if one is given. It is imported on first use."""

DEFAULT_LANGUAGE = "conjunctions"


def language_named(name: str) -> type[Language[Any]]:
    if name not in LANGUAGES:
        raise InputError(f"there is no language {cited(name)}. Use {series(LANGUAGES, 'or')}.")
    module, _, kind = LANGUAGES[name].rpartition(".")
    found: type[Language[Any]] = getattr(import_module(f"{__name__}.{module}"), kind)
    return found


def name_of(kind: type[Language[Any]]) -> str:
    """Its name in the registry; for a language of your own, that of its class."""
    names = {f"{__name__}.{place}": name for name, place in LANGUAGES.items()}
    return names.get(f"{kind.__module__}.{kind.__name__}", kind.__name__)


def richer_languages(
    language: Language[Any], examples: Iterable[Example], limits: Limits = DEFAULT_LIMITS
) -> dict[str, Space[Any]]:
    """The version space of the examples in each built-in language that can say more."""
    rows, spaces = list(checked(language.attributes, examples)), {}
    for name in LANGUAGES:
        kind: Any = language_named(name)
        if kind.is_richer_than(language):
            richer = kind(language.attributes)
            richer.notation = language.notation
            spaces[name] = Space.whole(richer, limits).after(rows)
    return spaces
