"""Says how a taxonomy differs from the one before."""

from collections import defaultdict

from loregraph.taxonomy.scheme import Scheme

_NAMES_SHOWN = 5


def describe_changes(before: Scheme, after: Scheme, hidden: set[str]) -> list[str]:
    """Nothing if no label came, went or moved. The `hidden` ones were taken away by people."""
    old, new = _parents(before, hidden), _parents(after, hidden)
    names = {label.id: label.name for label in before.labels + after.labels}
    moved = [id for id in new if id in old and old[id] != new[id]]
    lists = {
        "new": [names[id] for id in new if id not in old],
        "gone": [names[id] for id in old if id not in new],
        "moved": [
            f"{names[id]} (to {' and '.join(sorted(map(names.__getitem__, new[id]))) or 'the top'})" for id in moved
        ],
    }
    parts = [
        f"{len(found):,} {word}: {', '.join(found[:_NAMES_SHOWN])}{', …' * (len(found) > _NAMES_SHOWN)}"
        for word, found in lists.items()
        if found
    ]
    kept = len(old) - len(lists["gone"]) - len(moved)
    return (
        [f"Of {len(old):,} learned labels, {kept:,} kept their IRI and parents; {'; '.join(parts)}."] if parts else []
    )


def _parents(scheme: Scheme, hidden: set[str]) -> dict[str, set[str]]:
    found = defaultdict(set)
    for edge in scheme.edges:
        found[edge.child].add(edge.parent)
    return {label.id: found[label.id] for label in scheme.labels if label.id not in hidden}
