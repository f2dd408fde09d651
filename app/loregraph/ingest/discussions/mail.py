"""Reads mailboxes and single messages."""

import codecs
import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from email.utils import getaddresses, parsedate_to_datetime
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from loregraph.errors import UnreadableError
from loregraph.ingest.cleaning import tidy_lines
from loregraph.ingest.decoding import decode_unicode
from loregraph.ingest.discussions.mime import Mail, decoded_words
from loregraph.ingest.discussions.own_words import own_words
from loregraph.ingest.discussions.people import Person
from loregraph.ingest.discussions.posts import REPLY_PREFIX, Post, Thread, hide_people, state_board, state_post
from loregraph.ingest.discussions.threads import Links, thread_keys
from loregraph.ingest.documents import unpacked_name
from loregraph.ingest.minting import Minter
from loregraph.ingest.reading import Warn, some_of
from loregraph.store.terms import LG, SCHEMA, Term, Triple, digest, mint

# Not every program escapes "From " in a body, so the line must have a time or one word, and a header must follow.
_SEPARATOR = re.compile(rb"\nFrom (?:[^\n]{0,300} \d\d?:\d\d[^\n]{0,40}|\S*) ?\n(?=>?From |[!-9;-~]+:)")
_ESCAPED_FROM = re.compile(rb"\n>(>*From )")
_MAIL_HEADER = re.compile(rb"^(?:from|to|subject|date|message-id|received|mime-version) ?:", re.I | re.MULTILINE)
_MESSAGE_ID = re.compile(r"<([^<>]+)>")
_FORWARD_PREFIX = r"(?:fwd?|wg|tr|rv)\s?:\s*"
_PREFIXES = f"(?:{REPLY_PREFIX}|{_FORWARD_PREFIX})*"
_SUBJECT = re.compile(rf"({_PREFIXES})(?:\[[^\[\]]{{1,40}}\]\s*(?=\S))?({_PREFIXES})(.*)", re.IGNORECASE)
_SPELLED_AT = re.compile(r"(?:^|(?<=<))([\w.+=-]+) (?:at|en) (?=[\w-]+(?:\.[\w-]+)+)")
_WRAPPED = re.compile(r"(?<=[^\n]{45})\n(?![\s>*•\[-]|\d{1,2}[.)] )")
_LONGEST_HEADER = 4000
_UNDATED = datetime.max.replace(tzinfo=UTC)


class _Message(NamedTuple):
    post: Post
    links: Links
    date: datetime | None


def is_named_as_mbox(path: str) -> bool:
    """Pipermail's "2020-March.txt.gz", and the file in the folder that Apple Mail exports."""
    return bool(re.fullmatch(r"mbox|\d{4}(?:-[a-z]+|q\d)\.txt\.gz", PurePosixPath(path).name.lower()))


def is_mbox(data: bytes) -> bool:
    start = data[:2000].removeprefix(codecs.BOM_UTF8).lstrip().replace(b"\r", b"")
    return bool(_SEPARATOR.match(b"\n" + start)) and _is_mail(start)


def is_message(data: bytes) -> bool:
    """Saved as text: it opens with headers, among them a sender's address and a subject."""
    start = data[:2000].removeprefix(codecs.BOM_UTF8).lstrip().replace(b"\r", b"")
    headers = start.partition(b"\n\n")[0]
    return _is_mail(start) and all(re.search(name, headers) for name in (rb"(?im)^from:.*@", rb"(?im)^subject:"))


def read_mbox(data: bytes, path: str, minter: Minter, warn: Warn) -> list[Triple]:
    before, *rest = _SEPARATOR.split(b"\n" + _plain(data))
    if _is_mail(before[1:]):
        rest.insert(0, before[1:])
    elif not rest:
        raise UnreadableError('It is not a mailbox: no line that starts with "From " is followed by mail headers.')
    elif before.strip():
        warn("The text before the first message was left out.")
    messages, unread = [], []
    for number, raw in enumerate(rest, 1):
        try:
            mail = Mail(_ESCAPED_FROM.sub(rb"\n\1", raw))
        except RecursionError:
            unread.append(str(number))
            mail = Mail(re.sub(rb"(?im)^content-type:", b"X:", raw.partition(b"\n\n")[0]))
        messages.append(_message(mail, f"{path}#{number}", minter, warn, is_file=False))
    if unread:
        warn(f"Only the headers were read of messages whose parts are nested too deeply: {some_of(unread)}.")
    return _stated(messages, [path], unpacked_name(path).stem, minter, ordered=True)


def read_eml(data: bytes, path: str, minter: Minter, warn: Warn) -> list[Triple]:
    data = _plain(data)
    if not _is_mail(data):
        raise UnreadableError("It is not a mail message: it starts with no header such as From or Subject.")
    message, folder = _message(Mail(data), path, minter, warn, is_file=True), PurePosixPath(path).parent
    return _stated([message], folder.parts, folder.name or minter.source, minter, ordered=False)


def _plain(data: bytes) -> bytes:
    """As it was before an editor saved it."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = decode_unicode(data).encode()
    if not (data := data.removeprefix(codecs.BOM_UTF8).lstrip()):
        raise UnreadableError("It is empty.")
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _is_mail(data: bytes) -> bool:
    return bool(re.match(rb"From |[!-9;-~]+ ?:", data) and _MAIL_HEADER.search(data.partition(b"\n\n")[0]))


def _message(mail: Mail, place: str, minter: Minter, warn: Warn, *, is_file: bool) -> _Message:
    """A Message-ID often holds an address, so only its digest is used."""
    stated_id = mail.raw("message-id")
    key = next(iter(_ids(stated_id) or _ids(f"<{stated_id}>")), place)
    answered = _ids(mail.raw("in-reply-to"))[:1]
    ancestors = [id_ for id_ in _ids(mail.raw("references")) if id_ not in answered] + answered
    subject = mail.header("subject")
    before, after, title = found.groups() if (found := _SUBJECT.match(subject)) else ("", "", subject)
    is_forward = bool(re.match(_FORWARD_PREFIX, before + after, re.IGNORECASE))
    author = next(iter(people_in(mail.raw("from")[:_LONGEST_HEADER])), Person())
    date = _date(mail.raw("date"))
    text = tidy_lines(_WRAPPED.sub(" ", own_words(mail.body, author, is_forward=is_forward)))
    values = {
        SCHEMA.identifier: [place if is_file else key],
        SCHEMA.name: [title or subject],
        SCHEMA.alternateName: [subject if title and title != subject else ""],
        SCHEMA.text: [text],
        SCHEMA.datePublished: [date.isoformat() if date else ""],
        LG.attachmentName: mail.attachments,
    }
    description = {predicate: found for predicate, found in values.items() if any(found)}
    description |= minter.crosswalk("mail").describe(lambda name: mail.header(name) or None, warn)
    others = [person for name in ("to", "cc") for person in people_in(mail.raw(name)[:_LONGEST_HEADER])]
    parent = mint("item", minter.source, ancestors[-1]) if ancestors else None
    post = Post(minter.mint("item", key), description, author, [p for p in others if _is_someone(p, mail)], parent)
    is_reply = bool(ancestors or (before + after and not is_forward))
    return _Message(post, Links(key, ancestors, title, is_reply), date)


def _ids(header: str) -> list[str]:
    return [digest("message", id_.replace(" ", "")) for id_ in _MESSAGE_ID.findall(header)]


def _date(header: str) -> datetime | None:
    try:
        date = parsedate_to_datetime(header)
    except (ValueError, OverflowError):
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)


@lru_cache(maxsize=4096)
def people_in(header: str) -> list[Person]:
    # Pipermail writes "ann at example.org (Ann Lee)".
    try:
        pairs = getaddresses([_SPELLED_AT.sub(r"\1@", header)])
    except RecursionError:
        return []
    people = []
    for written, address in pairs:
        last, comma, first = decoded_words(written).partition(" via ")[0].strip("'\" ").partition(", ")
        name = f"{first} {last}" if comma else last
        if "@" in address:
            people.append(Person("" if "@" in name else name, address.lower()))
    return people or ([Person(decoded_words(header))] if header and ":" not in header else [])


def _is_someone(recipient: Person, mail: Mail) -> bool:
    """A list is named after its subject, which must stay in the text."""
    is_list = re.search(r"\b(?:lists?|users|group|team|dev|discuss\w*)\b", " ".join(recipient), re.IGNORECASE)
    return bool(recipient.address) and not is_list and recipient.address not in mail.raw("list-post").lower()


def _stated(
    messages: list[_Message], board: Sequence[str], name: str, minter: Minter, *, ordered: bool
) -> list[Triple]:
    in_time = sorted(messages, key=lambda message: message.date or _UNDATED)
    posts: dict[Term, list[Post]] = defaultdict(list)
    for message, key in zip(in_time, thread_keys([message.links for message in in_time]), strict=True):
        posts[mint("thread", minter.source, digest(key))].append(message.post)
    threads = [Thread(*entry) for entry in posts.items()]
    hide_people(threads)
    triples = [triple for message in messages for triple in state_post(message.post, minter)]
    return triples + state_board(mint("board", minter.source, *board), name, threads, ordered=ordered)
