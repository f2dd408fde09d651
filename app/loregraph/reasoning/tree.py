"""The library's schemes as trees to walk."""

from collections.abc import Mapping

from loregraph.reasoning.labels import Labels
from loregraph.results import Node, Scheme, Tree
from loregraph.store.terms import Term, value_of


def build_tree(labels: Labels, item_counts: Mapping[str, int], language: str) -> Tree:
    topics = set(labels.topics)
    members = dict.fromkeys([*labels.schemes, *labels.parents, *(p for ps in labels.parents.values() for p in ps)])
    nodes = {
        label: Node(
            iri := value_of(label),
            labels.name(label, language),
            label in topics,
            item_counts.get(iri, 0),
            [value_of(parent) for parent in labels.parents.get(label, ())],
            [],
        )
        for label in members
    }
    ordered = sorted(nodes, key=lambda at: (not nodes[at].is_topic, -nodes[at].items, nodes[at].label.casefold(), at))
    in_scheme: dict[Term, list[Term]] = {}
    for label in ordered:
        for parent in labels.parents.get(label, ()):
            nodes[parent].children.append(nodes[label].iri)
        for scheme in labels.schemes.get(label, ()):
            in_scheme.setdefault(scheme, []).append(label)
    schemes = [
        Scheme(value_of(scheme), labels.name(scheme, language), list(map(value_of, _tops(own, labels))))
        for scheme, own in in_scheme.items()
    ]
    return Tree(schemes, {node.iri: node for node in nodes.values()})


def _tops(members: list[Term], labels: Labels) -> list[Term]:
    """The labels with no parent in the scheme, and one from each cycle that has nothing above it."""
    inside = set(members)
    tops = {label: None for label in members if inside.isdisjoint(labels.parents.get(label, ()))}
    for label in members:
        if label not in tops and tops.keys().isdisjoint(above := labels.ancestors(label)) and label in above:
            tops[label] = None
    return list(tops)
