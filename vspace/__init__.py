"""Version-space learning. The names here are the public API; docs/python.md describes them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

if TYPE_CHECKING:
    from vspace.answers.diff import diff as diff
    from vspace.cause import find_cause as find_cause
    from vspace.core.examples import Attribute as Attribute
    from vspace.core.examples import Example as Example
    from vspace.core.language import Language as Language
    from vspace.core.learner import Status as Status
    from vspace.core.learner import Step as Step
    from vspace.core.simple_learners import enumeration as enumeration
    from vspace.core.simple_learners import find_s as find_s
    from vspace.core.simple_learners import list_then_eliminate as list_then_eliminate
    from vspace.core.space import candidate_elimination as candidate_elimination
    from vspace.course.assignment import set_assignment as set_assignment
    from vspace.course.banks import write_quiz as write_quiz
    from vspace.course.exercises import generate as generate
    from vspace.course.grade import grade_assignment as grade_assignment
    from vspace.course.grade.check import check_assignment as check_assignment
    from vspace.course.roster import read_roster as read_roster
    from vspace.course.teaching_sequence import teach as teach
    from vspace.dataset import Dataset as Dataset
    from vspace.dataset import load as load
    from vspace.errors import InputError as InputError
    from vspace.errors import LimitError as LimitError
    from vspace.errors import VspaceError as VspaceError
    from vspace.evaluation.experiment import evaluate as evaluate
    from vspace.evaluation.experiment import evaluate_rules as evaluate_rules
    from vspace.grading.verdict import Grade as Grade
    from vspace.grading.verdict import check as check
    from vspace.languages import richer_languages as richer_languages
    from vspace.languages.conjunctions import Conjunctions as Conjunctions
    from vspace.languages.pairs import Pairs as Pairs
    from vspace.languages.sets import Sets as Sets
    from vspace.languages.taxonomy import read_taxonomy as read_taxonomy
    from vspace.languages.unbiased import Unbiased as Unbiased
    from vspace.limits import Limits as Limits
    from vspace.model import Model as Model
    from vspace.model import why as why
    from vspace.model.file import load_model as load_model
    from vspace.model.file import save_model as save_model
    from vspace.model.rule_model import RuleModel as RuleModel
    from vspace.model.version_space import VersionSpace as VersionSpace
    from vspace.questions.sizes import examples_needed as examples_needed
    from vspace.rendering import render as render
    from vspace.rules.exact import learn_rules as learn_rules
    from vspace.traces.writing import trace_lines as trace_lines
    from vspace.verification.verify import verify as verify

# Each name is imported on first use, so that a command starts with only what it needs.
_EXPORTS = {
    "errors": ["InputError", "LimitError", "VspaceError"],
    "limits": ["Limits"],
    "core.space": ["candidate_elimination"],
    "core.examples": ["Attribute", "Example"],
    "core.simple_learners": ["enumeration", "find_s", "list_then_eliminate"],
    "core.language": ["Language"],
    "core.learner": ["Status", "Step"],
    "dataset": ["Dataset", "load"],
    "evaluation.experiment": ["evaluate", "evaluate_rules"],
    "languages": ["richer_languages"],
    "languages.conjunctions": ["Conjunctions"],
    "languages.pairs": ["Pairs"],
    "languages.sets": ["Sets"],
    "languages.taxonomy": ["read_taxonomy"],
    "languages.unbiased": ["Unbiased"],
    "cause": ["find_cause"],
    "model.file": ["load_model", "save_model"],
    "model": ["Model", "why"],
    "model.rule_model": ["RuleModel"],
    "model.version_space": ["VersionSpace"],
    "rules.exact": ["learn_rules"],
    "questions.sizes": ["examples_needed"],
    "course.banks": ["write_quiz"],
    "course.assignment": ["set_assignment"],
    "course.grade.check": ["check_assignment"],
    "course.grade": ["grade_assignment"],
    "course.exercises": ["generate"],
    "grading.verdict": ["Grade", "check"],
    "course.roster": ["read_roster"],
    "course.teaching_sequence": ["teach"],
    "verification.verify": ["verify"],
    "answers.diff": ["diff"],
    "traces.writing": ["trace_lines"],
    "rendering": ["render"],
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
