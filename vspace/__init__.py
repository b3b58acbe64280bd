"""Version-space learning. The names here are the public API; docs/python.md describes them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from vspace.dataset.attributes import Attribute as Attribute
    from vspace.dataset.attributes import Example as Example
    from vspace.dataset.dataset import Dataset as Dataset
    from vspace.dataset.loading import load as load
    from vspace.errors import InputError as InputError
    from vspace.errors import LimitError as LimitError
    from vspace.errors import VspaceError as VspaceError
    from vspace.languages.conjunctions import Conjunctions as Conjunctions
    from vspace.languages.language import Language as Language
    from vspace.languages.pairs import Pairs as Pairs
    from vspace.languages.taxonomy import read_taxonomy as read_taxonomy
    from vspace.learners.candidate_elimination import candidate_elimination as candidate_elimination
    from vspace.learners.exhaustive import enumeration as enumeration
    from vspace.learners.exhaustive import list_then_eliminate as list_then_eliminate
    from vspace.learners.find_s import find_s as find_s
    from vspace.learners.step import Status as Status
    from vspace.learners.step import Step as Step
    from vspace.limits import Limits as Limits
    from vspace.model import Model as Model
    from vspace.model_file import load_model as load_model
    from vspace.model_file import save_model as save_model
    from vspace.reasoning.conflicts import why as why
    from vspace.reasoning.rules import learn_rules as learn_rules
    from vspace.traces.writing import trace_lines as trace_lines
    from vspace.version_space import VersionSpace as VersionSpace

# Each name is imported on first use, so that a command starts with only what it needs.
_EXPORTS = {
    "dataset.attributes": ["Attribute", "Example"],
    "dataset.dataset": ["Dataset"],
    "dataset.loading": ["load"],
    "errors": ["InputError", "LimitError", "VspaceError"],
    "languages.conjunctions": ["Conjunctions"],
    "languages.language": ["Language"],
    "languages.pairs": ["Pairs"],
    "languages.taxonomy": ["read_taxonomy"],
    "learners.candidate_elimination": ["candidate_elimination"],
    "learners.exhaustive": ["enumeration", "list_then_eliminate"],
    "learners.find_s": ["find_s"],
    "learners.step": ["Status", "Step"],
    "limits": ["Limits"],
    "model": ["Model"],
    "model_file": ["load_model", "save_model"],
    "reasoning.conflicts": ["why"],
    "reasoning.rules": ["learn_rules"],
    "traces.writing": ["trace_lines"],
    "version_space": ["VersionSpace"],
}

if not TYPE_CHECKING:
    __all__ = sorted(name for names in _EXPORTS.values() for name in names)

    def __getattr__(name: str) -> Any:
        for module, names in _EXPORTS.items():
            if name in names:
                return getattr(import_module(f"vspace.{module}"), name)
        raise AttributeError(f"module 'vspace' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
