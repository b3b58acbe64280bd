"""Groups of values, to any depth."""

from collections.abc import Mapping, Sequence
from typing import Any

from vspace.core.examples import Attribute, Spellings, Taxonomy
from vspace.errors import InputError, option
from vspace.files import Path, read_text, require_decoded, source_name
from vspace.text import cited, suggestion


def read_taxonomy(path: Path) -> Taxonomy:
    """Read a TOML file with a table for each attribute and a key for each group."""
    import tomllib

    text = read_text(path)
    try:
        require_decoded(text)
        taxonomy = checked_shape(tomllib.loads(text))
        if not any(taxonomy.values()):
            raise InputError('it has no groups. Write [suit], then red = ["diamonds", "hearts"].')
        return taxonomy
    except (ValueError, RecursionError) as error:
        raise InputError(f"{source_name(path)} is not valid TOML: {error}.") from None
    except InputError as error:
        raise InputError(f"{source_name(path)}: {error}") from None


def checked_shape(tables: Any) -> Taxonomy:
    taxonomy: dict[str, dict[str, list[str]]] = {}
    for name, groups in tables.items():
        if not isinstance(groups, dict):
            raise InputError(f"{cited(name)} must stand under its attribute, as in [suit].")
        taxonomy[name] = {}
        for group, members in groups.items():
            listed = isinstance(members, list) and members
            if not listed or not all(isinstance(m, str | int | float) for m in members):
                raise InputError(
                    f"group {cited(group)} of {cited(name)} must list its members, "
                    'as in red = ["diamonds", "hearts"].'
                )
            taxonomy[name][group] = [str(m).lower() if m is bool(m) else str(m) for m in members]
    return taxonomy


def parents_by_attribute(
    taxonomy: Taxonomy, attributes: Sequence[Attribute]
) -> dict[str, dict[str, str]]:
    """For each attribute that has groups, the group of each value and group."""
    by_name = {attribute.name: attribute for attribute in attributes}
    parents = {}
    for written, groups in taxonomy.items():
        name = Spellings(by_name).find(written)
        if name is None:
            hint = suggestion(written, list(by_name))
            raise InputError(f"taxonomy: there is no attribute {cited(written)}. {hint}")
        try:
            if name in parents:
                raise InputError("it has two tables. Merge them.")
            parents[name] = _parents(by_name[name], groups)
        except InputError as error:
            raise InputError(f"taxonomy of {cited(name)}: {error}") from None
    return parents


def _parents(attribute: Attribute, groups: Mapping[str, Sequence[str]]) -> dict[str, str]:
    if attribute.is_numeric:
        raise InputError(f"the attribute is numeric. Use {option('nominal')} to group its values.")
    names = [*attribute.values, *groups]
    known, parents = Spellings(names), dict[str, str]()
    values = set(attribute.values)
    for group, members in groups.items():
        if group in values:
            raise InputError(f"group {cited(group)} is named like a value. Rename the group.")
        for written in members:
            member = known.find(written)
            if member is None:
                hint = suggestion(written, names)
                raise InputError(f"{cited(written)} in {cited(group)} is no value or group. {hint}")
            if parents.setdefault(member, group) != group:
                both = f"{cited(parents[member])} and {cited(group)}"
                raise InputError(f"{cited(member)} has two parents, {both}. Keep it in one.")
    _reject_cycles(parents)
    return parents


def _reject_cycles(parents: Mapping[str, str]) -> None:
    rooted: set[str] = set()
    for name in parents:
        path: dict[str, None] = {}
        while name in parents and name not in rooted:
            if name in path:
                cycle = [*list(path)[list(path).index(name) :], name]
                raise InputError(f"the groups form a cycle: {' in '.join(map(cited, cycle))}.")
            path[name] = None
            name = parents[name]
        rooted.update(path)
