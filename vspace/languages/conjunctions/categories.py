"""The constraints on a nominal attribute: its values, and the groups of its taxonomy."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from operator import getitem
from typing import Any, Self

from vspace.core.examples import Value
from vspace.text import quote


class Category:
    """A nominal attribute has this value, or a value in this group."""

    __slots__ = ("attribute", "members", "name", "parent", "place", "text", "tree")

    def __init__(
        self, tree: "Tree", name: str, members: Collection[Value], place: int, parent: Self | None
    ) -> None:
        self.tree = tree
        self.attribute = tree.attribute
        self.name = name
        self.members = members
        self.place = place
        """Where its first value stands in the declaration, which sets the order of G."""
        self.parent = parent
        self.text = quote(name)

    def __repr__(self) -> str:
        return f"<attribute {self.attribute}: {self.text}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Equal categories are one object, so a copy must be that object too."""
        return getitem, (self.tree, self.name)

    def admits(self, value: Value) -> bool:
        return value in self.members

    def barely_excludes(self, value: Value) -> bool:
        """Whether the value fails this test, but would pass the next weaker one."""
        return value not in self.members and (not self.parent or value in self.parent.members)

    def weaker(self) -> Self | None:
        return self.parent

    def implies(self, other: object) -> bool:
        ancestor: Category | None = self
        while ancestor and ancestor is not other:
            ancestor = ancestor.parent
        return ancestor is other


class _Run(Collection[Value]):
    """The values of a group: a run of its tree's leaves, so that depth costs no memory."""

    def __init__(self, leaves: list[str], places: dict[Value, int], run: range) -> None:
        self._leaves, self._places, self._run = leaves, places, run

    def __contains__(self, value: Any) -> bool:
        return self._places.get(value, -1) in self._run

    def __iter__(self) -> Iterator[Value]:
        return (self._leaves[place] for place in self._run)

    def __len__(self) -> int:
        return len(self._run)


class Tree(dict[str, Category]):
    """The categories of one attribute, by name. Each group comes before its members."""

    def __init__(
        self, attribute: int, values: tuple[str, ...], parents: tuple[tuple[str, str], ...]
    ) -> None:
        self.attribute = attribute
        self._made_from = attribute, values, parents
        parent_of, first_value = dict(parents), dict[str, int]()
        for place, name in enumerate(values):
            lineage = [name]
            while lineage[-1] in parent_of and parent_of[lineage[-1]] not in first_value:
                lineage.append(parent_of[lineage[-1]])
            first_value |= dict.fromkeys(reversed(lineage), place)
        members = _members(values, list(first_value), parent_of)
        for name, place in first_value.items():
            parent = self[parent_of[name]] if name in parent_of else None
            self[name] = Category(self, name, members[name], place, parent)

    def __reduce__(self) -> tuple[Any, ...]:
        return tree, self._made_from


@cache
def tree(attribute: int, values: tuple[str, ...], parents: tuple[tuple[str, str], ...]) -> Tree:
    """Equal categories are one object, so hypotheses compare and hash at the speed of pointers."""
    return Tree(attribute, values, parents)


def _members(
    values: Sequence[str], names: list[str], parent_of: dict[str, str]
) -> dict[str, Collection[Value]]:
    """The values at or below each name. Among the names, each group comes before its members."""
    sizes = Counter(set(values))
    for name in reversed(names):
        if name in parent_of:
            sizes[parent_of[name]] += sizes[name]
    runs: dict[str, range] = {}
    next_free: dict[str | None, int] = {None: 0}
    for name in names:
        start = next_free[name] = next_free[parent_of.get(name)]
        next_free[parent_of.get(name)] += sizes[name]
        runs[name] = range(start, start + sizes[name])
    places: dict[Value, int] = {value: runs[value].start for value in values}
    leaves = sorted(values, key=lambda value: places[value])
    return {n: frozenset([n]) if n in places else _Run(leaves, places, runs[n]) for n in names}
