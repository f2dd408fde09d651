"""Reads the JSON Lines records that are a forum's messages."""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime

from loregraph.ingest.crosswalk import FIELD, Description
from loregraph.ingest.discussions.mail import people_in
from loregraph.ingest.discussions.own_words import own_words, text_of_html
from loregraph.ingest.discussions.people import Person
from loregraph.ingest.discussions.posts import Post, Thread, hide_people, state_board, state_post
from loregraph.ingest.discussions.threads import Links, thread_keys
from loregraph.ingest.documents import unpacked_name
from loregraph.ingest.minting import Minter
from loregraph.ingest.reading import Warn
from loregraph.store.terms import SCHEMA, Term, Triple, mint

_STRUCTURE = ("html", "board", "thread", "parent", "number", "parent-number", "author", "address", "account")
_OF_A_PERSON = {FIELD.author, FIELD.address, FIELD.account}
_OF_A_REPLY = {FIELD.parent, FIELD["parent-number"]}
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3}|\.\d+)?")
_MARKUP = re.compile(r"\s*<(?:p|div|blockquote)[ >]")
_REDDIT_KIND = re.compile(r"^t[13]_")


class Forum:
    """Gathers the messages of one file."""

    def __init__(self, path: str, minter: Minter, warn: Warn) -> None:
        self.path, self.minter, self.warn = path, minter, warn
        self._crosswalk = minter.crosswalk("forum")
        self._messages: list[tuple[Post, dict[str, str]]] = []
        self._roles: dict[tuple[str, ...], set[Term | None]] = {}

    def takes(self, record: dict[str, object]) -> bool:
        """A "topic_id" or a "parent" alone makes no message: catalogues have them too."""
        if (keys := tuple(record)) not in self._roles:
            self._roles[keys] = self._roles_of([key.strip().lower() for key in keys])
        return bool(self._roles[keys])

    def _roles_of(self, keys: list[str]) -> set[Term | None]:
        roles = {self._crosswalk.properties.get(key) for key in keys}
        has_author, has_parent = bool(roles & _OF_A_PERSON), bool(roles & _OF_A_REPLY)
        is_unlike_a_record = "title" not in keys and "text" not in keys
        if FIELD.thread in roles:
            is_message = "thread" in keys or has_author or has_parent or is_unlike_a_record
        else:
            is_message = has_parent and (any("reply" in key for key in keys) or (has_author and "title" not in keys))
        return roles if is_message else set()

    def add(self, record: dict[str, object], plain: Description, position: int) -> None:
        """`plain` is what the record says as any JSON Lines record does."""
        fields = _flat(record)
        description = self._crosswalk.describe(fields.get, self.warn)
        facts = {name: description.pop(FIELD[name], [""])[0] for name in _STRUCTURE}
        (facts["id"],) = plain.get(SCHEMA.identifier) or description.get(SCHEMA.identifier) or [str(position)]
        description |= plain
        is_numbered = SCHEMA.text in plain and SCHEMA.identifier not in plain
        description[SCHEMA.identifier] = [str(position) if is_numbered else facts["id"]]
        for predicate in description.keys() & {SCHEMA.datePublished, SCHEMA.dateModified}:
            description[predicate] = [_moment(date) for date in description[predicate]]
        author = Person(facts["author"], facts["address"].lower(), facts["account"])
        if "@" in author.name[1:]:
            author = next(iter(people_in(author.name)), author)
        # A text that comes with nothing but its thread was prepared by its sender, who counts on its offsets.
        is_verbatim = SCHEMA.text in plain and not self._roles[tuple(record)] & (_OF_A_PERSON | _OF_A_REPLY)
        if not is_verbatim:
            text = description.pop(SCHEMA.text, [facts["html"]])[0]
            text = text_of_html(text) if text == facts["html"] != "" or _MARKUP.match(text) else text
            if text := own_words(text.replace("\r\n", "\n"), author):
                description[SCHEMA.text] = [text]
        item = self.minter.mint("item", description[SCHEMA.identifier][0])
        post = Post(item, description, author, is_verbatim=is_verbatim)
        self._messages.append((post, facts))

    def triples(self) -> list[Triple]:
        self._link_replies()
        boards = self._boards()
        hide_people([thread for threads in boards.values() for thread in threads])
        triples = [triple for post, _ in self._messages for triple in state_post(post, self.minter)]
        for name, threads in boards.items():
            triples += state_board(self._iri("board", name), name or unpacked_name(self.path).stem, threads)
        return triples

    def _link_replies(self) -> None:
        """Some forums number each thread's posts from 1, so a parent is first looked for in the reply's thread."""
        known: dict[tuple[str, ...], Term] = {}
        for post, facts in reversed(self._messages):
            id_, thread = _bare(facts["id"]), facts["thread"]
            known[id_,] = known[thread, id_] = known[thread, "#", facts["number"]] = post.iri
        orphans = 0
        for post, facts in self._messages:
            if number := facts["parent-number"]:
                post.parent = known.get((facts["thread"], "#", number))
            elif parent := _bare(facts["parent"]):
                post.parent = known.get((facts["thread"], parent)) or known.get((parent,))
            orphans += not post.parent and bool(number or facts["parent"] not in ("", "0", facts["thread"]))
        if orphans:
            self.warn(f"Replies to messages that are not in the file have no parent: {orphans:,}.")

    def _boards(self) -> dict[str, list[Thread]]:
        named = {post.iri: _bare(facts["thread"]) for post, facts in self._messages}
        links = [
            Links(post.iri, [post.parent] if post.parent and not named[post.iri] else [], "", False)
            for post, _ in self._messages
        ]
        facts_of = {post.iri: facts for post, facts in self._messages}
        threads: dict[str, dict[str, list[Post]]] = defaultdict(lambda: defaultdict(list))
        board_of: dict[str, str] = {}
        for (post, _), root in zip(self._messages, thread_keys(links), strict=True):
            thread, board = named[root] or _bare(facts_of[root]["id"]), facts_of[root]["board"]
            # Often only the opening post names the board.
            board_of[thread] = board = board or board_of.get(thread, "")
            threads[board][thread].append(post)
        return {
            board: [Thread(self._iri("thread", board, key), _in_time(posts)) for key, posts in own.items()]
            for board, own in threads.items()
        }

    def _iri(self, kind: str, *names: str) -> Term:
        return mint(kind, self.minter.source, self.path, *filter(None, names))


def _flat(record: dict[str, object]) -> dict[str, object]:
    """Without what is neither text nor a number: exports put all kinds of things under these keys."""
    fields: dict[str, object] = {}
    for key, value in record.items():
        inner = {f"{key}.{name}": part for name, part in value.items()} if isinstance(value, dict) else {key: value}
        for name, part in inner.items():
            if all(type(one) in (str, int, float) for one in (part if isinstance(part, list) else [part])):
                fields[name.strip().lower()] = part
    return fields


def _bare(id_: str) -> str:
    return _REDDIT_KIND.sub("", id_)


def _moment(date: str) -> str:
    found = _UNIX_TIME.fullmatch(date)
    return datetime.fromtimestamp(int(found[1]), UTC).isoformat() if found else date


def _in_time(posts: list[Post]) -> list[Post]:
    """In the file's order, unless all have dates that can be compared."""
    with suppress(KeyError, ValueError, TypeError):
        return sorted(posts, key=lambda post: datetime.fromisoformat(post.description[SCHEMA.datePublished][0]))
    return posts
