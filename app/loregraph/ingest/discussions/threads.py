"""Sorts mail into threads: by the ids that messages refer to, and failing those by subject."""

from typing import NamedTuple


class Links(NamedTuple):
    id: str
    ancestors: list[str]
    """The ids of the messages that it follows, oldest first."""
    subject: str
    is_reply: bool


def thread_keys(messages: list[Links]) -> list[str]:
    """For messages in order of time. A key is the oldest id known of the thread, which other files also find."""
    leaders: dict[str, str] = {}

    def leader(id_: str) -> str:
        while (above := leaders.setdefault(id_, id_)) != id_:
            leaders[id_] = leaders[above]
            id_ = above
        return id_

    for message in messages:
        for ancestor in reversed(message.ancestors):
            leaders[leader(message.id)] = leader(ancestor)
    begun = {leader(message.id) for message in messages if not message.is_reply}
    keys: dict[str, str] = {}
    by_subject: dict[str, str] = {}
    for message in messages:
        root, subject = leader(message.id), message.subject.casefold()
        if root not in keys:
            keys[root] = root
            if subject and root not in begun:
                keys[root] = by_subject.get(subject) or (root if message.ancestors else f"subject {subject}")
        by_subject[subject] = keys[root]
    return [keys[leader(message.id)] for message in messages]
