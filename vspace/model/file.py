"""Models as versioned JSON. docs/commands.md describes the format."""

import json
import math
import zlib
from typing import Any, TypeVar

from vspace.core.examples import Attribute, Instance
from vspace.dataset import Schema
from vspace.errors import InputError
from vspace.files import Kind, Path, Target, read_bytes, source_name
from vspace.languages import LANGUAGES, name_of
from vspace.languages.taxonomy import checked_shape
from vspace.limits import DEFAULT_LIMITS, Limits
from vspace.model import LanguageChoice, Model
from vspace.model.rule_model import ClassRule, RuleModel
from vspace.text import cited

T = TypeVar("T")

FORMAT = "vspace-model"
MODEL = Kind("a vspace model", lambda text: text.lstrip()[:1] == "{" and f'"{FORMAT}"' in text)
_JAVA_OBJECT = b"\xac\xed\x00\x05"


def save_model(model: Any, path: Path, *, force: bool = False) -> None:
    """Save a `Model`, a `RuleModel`, or the model in a fitted classifier of vspace.sklearn."""
    learned = getattr(model, "model_", model)
    if not isinstance(learned, Model | RuleModel):
        raise InputError(
            f"this {type(model).__name__} holds no model to save. Give what Model.train or "
            "RuleModel.train returns, or a classifier of vspace.sklearn after its fit."
        )
    Target(path, MODEL, force).write(model_text(learned))


def model_text(model: Model | RuleModel) -> str:
    schema = model.schema
    content = {
        "language": name_of(type(model.language)),
        "taxonomy": model.taxonomy,
        "attributes": list(map(_attribute_json, schema.attributes)),
        "class": _attribute_json(schema.class_attribute),
        "positive": model.positive,
        "columns": schema.layout,
        "declared": schema.declared,
        "named": schema.named,
        **(_rules_json(model) if isinstance(model, RuleModel) else _spaces_json(model)),
    }
    version = _version_for(content)
    document = {"format": FORMAT, "version": version, **content, "crc32": _checksum(content)}
    fields = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in document.items())
    return "{\n " + ",\n ".join(fields) + "\n}\n"


def _spaces_json(model: Model) -> dict[str, Any]:
    spaces = {
        value: {"S": space.state.saved_S(), "negatives": space.state.negatives}
        for value, space in model.spaces.items()
    }
    return {"spaces": spaces}


def _rules_json(model: RuleModel) -> dict[str, Any]:
    rules = [
        {"hypothesis": model.language.to_json(h), "class": label, "counts": counts}
        for h, label, counts in model.rules
    ]
    return {"pruned": model.pruned, "complete": model.complete, "rules": rules}


def _version_for(content: dict[str, Any]) -> int:
    """Each kind of model is written in the first version that could hold it."""
    return 2 if "rules" in content else 1


def load_model(
    path: Path, limits: Limits = DEFAULT_LIMITS, *, language: LanguageChoice | None = None
) -> Model | RuleModel:
    """A model in a language of your own needs that `language` again."""
    source, remedy = source_name(path), "Train and save it again."
    content = read_bytes(path)
    if content.startswith(_JAVA_OBJECT) or b'class="weka.' in content[:10_000]:
        raise InputError(
            f"{source} is a model that Weka saved, which only Weka can open. Learn it again from "
            "its data: vspace train -t DATA.arff -d model.json"
        )
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        if not content.strip() or content.lstrip().startswith(b"{"):
            raise InputError(f"{source} is damaged ({error}). {remedy}") from None
        document = None
    if not isinstance(document, dict) or document.pop("format", None) != FORMAT:
        raise InputError(
            f"{source} is not a vspace model. To make one: vspace train -t DATA -d model.json"
        )
    version, checksum = document.pop("version", None), document.pop("crc32", None)
    known = _version_for(document)
    if type(version) is int and version > known:
        raise InputError(
            f"{source} has model format version {version}, which is newer than this vspace "
            f"reads ({known}). Upgrade vspace."
        )
    if version != known or checksum != _checksum(document):
        raise InputError(f"{source} is damaged: its version or checksum is wrong. {remedy}")
    name = str(document.get("language"))
    if language is None and name not in LANGUAGES:
        raise InputError(
            f"{source} is in the language {cited(name)}, which is not built in. "
            "Open it in Python, with load_model(path, language=...)."
        )
    try:
        return _model(document, language or name, limits)
    except KeyError as error:
        raise InputError(f"{source} is damaged: it lacks {error}. {remedy}") from None
    except InputError as error:
        raise InputError(f"{source} is damaged: {error} {remedy}") from None


def _checksum(content: dict[str, Any]) -> int:
    """A lost negative would still be valid JSON, and would silently change every answer."""
    return zlib.crc32(json.dumps(content, sort_keys=True).encode())


def _attribute_json(attribute: Attribute) -> dict[str, Any]:
    return {"name": attribute.name, "kind": attribute.kind, "values": attribute.values}


def _typed(value: Any, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise InputError(f"found {type(value).__name__} where a {kind.__name__} belongs.")
    return value


def _words(value: Any) -> tuple[str, ...]:
    words = tuple(_typed(word, str) for word in _typed(value, list))
    if len(set(words)) < len(words):
        raise InputError("a name or value stands twice.")
    return words


def _attribute(data: Any) -> Attribute:
    kind, values = _typed(data, dict)["kind"], _words(data["values"])
    if kind not in ("nominal", "integer", "real") or (values and kind != "nominal"):
        raise InputError("an attribute's kind does not fit its values.")
    return Attribute(_typed(data["name"], str), values, kind)


def _instance(data: Any, attributes: tuple[Attribute, ...]) -> Instance:
    def fits(attribute: Attribute, value: Any) -> bool:
        if attribute.is_numeric:
            return isinstance(value, int | float) and abs(value) < math.inf
        return isinstance(value, str) and attribute.spellings.find(value, True) is not None

    pairs = zip(attributes, _typed(data, list), strict=False)
    if len(data) != len(attributes) or not all(v is None or fits(a, v) for a, v in pairs):
        raise InputError("a negative instance does not fit the attributes.")
    return tuple(data)


def _model(data: dict[str, Any], language: LanguageChoice, limits: Limits) -> Model | RuleModel:
    attributes = tuple(map(_attribute, _typed(data["attributes"], list)))
    label, layout = _attribute(data["class"]), _words(data["columns"])
    names = _words([attribute.name for attribute in (*attributes, label)])
    features = set(names[:-1])
    if not attributes or tuple(name for name in layout if name in features) != names[:-1]:
        raise InputError("its columns do not fit its attributes.")
    if (
        label.name not in layout
        or data["positive"] not in (None, *label.values)
        or not label.values
    ):
        raise InputError("its class does not fit.")
    schema = Schema(
        attributes, label, layout, _typed(data["declared"], bool), _typed(data["named"], bool)
    )
    taxonomy = checked_shape(_typed(data["taxonomy"], dict))
    if "rules" in data:
        return _with_rules(RuleModel(schema, data["positive"], language, taxonomy, limits), data)
    return _with_spaces(Model(schema, data["positive"], language, taxonomy, limits), data)


def _with_rules(model: RuleModel, data: dict[str, Any]) -> RuleModel:
    def rule(stored: Any) -> ClassRule:
        label, counts = _typed(stored, dict)["class"], _typed(stored["counts"], dict)
        if not all(name in model.classes for name in (label, *counts)):
            raise InputError("a rule has a class that the model lacks.")
        if any(_typed(count, int) < 0 for count in counts.values()):
            raise InputError("a rule covers fewer than no rows.")
        return ClassRule(model.language.from_json(stored["hypothesis"]), label, counts)

    with model.limits.deadline("Reading the rules").imposed():
        model.rules = tuple(map(rule, _typed(data["rules"], list)))
    if not model.rules or model.rules[-1].hypothesis != model.language.top:
        raise InputError("its last rule does not cover everything.")
    model.pruned, model.complete = _typed(data["pruned"], bool), _typed(data["complete"], bool)
    return model


def _with_spaces(model: Model, data: dict[str, Any]) -> Model:
    attributes = model.schema.attributes
    for value in model.spaces:
        stored = _typed(_typed(data["spaces"], dict)[value], dict)
        negatives = [_instance(x, attributes) for x in _typed(stored["negatives"], list)]
        model.restore(value, _typed(stored["S"], list), negatives)
        state = model.spaces[value].state
        if not all(map(state.is_consistent, state.S)):
            raise InputError("its S covers one of its negatives.")
    return model
