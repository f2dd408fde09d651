import gzip
import json
import random
from email.message import EmailMessage

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from ingest.loaded import Loaded, load_file, write
from loregraph import Library
from loregraph.ingest.discussions.mail import read_mbox
from loregraph.ingest.discussions.threads import Links, thread_keys
from loregraph.ingest.minting import Minter
from loregraph.store.terms import LG, RDF, SCHEMA, value_of

ANN, BO = "Ann Quill <ann@example.org>", "bo at example.org (Bo Tarn)"
SEPARATOR = "From someone at example.org  Mon Mar  2 10:00:00 2020\n"


def mail(body="Text.", id_="a", subject="Tides", sender=ANN, day=2, headers=""):
    date = f"Date: {day} Mar 2020 10:00:00 +0100"
    return f"From: {sender}\nSubject: {subject}\nMessage-ID: <{id_}@example.org>\n{date}\n{headers}\n{body}\n"


def mbox(*messages):
    return "\n".join(SEPARATOR + message for message in messages)


def forum(folder, *rows):
    return load_file(folder, "forum.jsonl", "\n".join(map(json.dumps, rows)))


def threads(loaded):
    return [
        [loaded.values(post, SCHEMA.text)[0] for post in loaded.objects(thread, SCHEMA.hasPart)]
        for thread in dict.fromkeys(loaded.typed(LG.Thread))
    ]


def replies(loaded):
    text = {s: value_of(o) for s, p, o in loaded.triples if p == SCHEMA.text}
    return {text[s]: text.get(o) for s, p, o in loaded.triples if p == SCHEMA.parentItem}


LIST = mbox(
    mail("three", "c", "Moon (was: Tides)", day=4, headers="In-Reply-To: <b@example.org>\n"),
    mail("one", "a", "[sea] Tides"),
    mail("two", "b", "Re: [sea] Tides", BO, 3, "References: <a@example.org>\n"),
    mail("four", "d", "AW: RE: tides", day=5),
    mail("five", "e", "Tides", day=6),
)


@pytest.mark.parametrize(
    "content", [LIST, "\ufeff\n" + LIST.replace("\n", "\r\n"), LIST.encode("utf-16")], ids=["plain", "crlf", "utf16"]
)
def test_a_mailbox_is_threaded_by_ids_and_then_by_subject(tmp_path, content):
    loaded = load_file(tmp_path, "sea.mbox", content)
    assert threads(loaded) == [["one", "two", "three", "four"], ["five"]]
    assert replies(loaded) == {"two": "one", "three": "two"}
    assert loaded.of_items("position") == ["3", "1", "2", "4", "1"]
    assert loaded.of_items("name")[1:3] == ["Tides", "Tides"]
    assert loaded.of_items("alternateName")[2] == "Re: [sea] Tides"
    assert loaded.of_items("datePublished")[0] == "2020-03-04T10:00:00+01:00"
    (board,) = loaded.typed(LG.Board)
    assert loaded.objects(board, SCHEMA.hasPart) == loaded.typed(LG.Thread)


def test_the_messages_of_a_folder_meet(tmp_path):
    files = {"1.eml": mail("two", "b", "Re: Tides", headers="In-Reply-To: <a@example.org>\n"), "2.EML": mail("one")}
    loaded = Loaded(write(tmp_path, files))
    assert threads(loaded) == [["two", "one"]]
    assert replies(loaded) == {"two": "one"}
    assert loaded.of_items("identifier") == ["1.eml", "2.EML"]


def test_every_message_is_an_item_and_no_from_line_in_a_body_is(tmp_path):
    body = "From 10:30 on we meet\nin the hall.\n\nFrom the start\nNote: none\n>From here"
    loaded = load_file(tmp_path, "a.mbox", mbox(mail(body), mail(""), "Date: never\n\n"))
    assert loaded.of_items("text") == [body.replace("\n\n", "\n").replace(">", ""), None, None]
    assert len(set(loaded.typed(LG.Item))) == 3


@pytest.mark.parametrize(
    "rest",
    [
        "On Mon, 2 Mar 2020 at 09:00, Cy Vale <cy@example.org>\nwrote:\n\n> Why?\n>> Old",
        "Am 02.03.2020 um 09:00 schrieb Cy Vale:\n> Warum?",
        "2020-03-02 9:00 GMT+01:00 Cy Vale <cy at example.org>:\n> Why?",
        "On 2 March 2020, Cy Vale wrote:\nWhy?",
        "-----Original Message-----\nFrom: Cy Vale\nSent: Monday\n\nWhy?",
        "________________\nVon: Cy Vale\nGesendet: Montag\nAn: Ann\n\nWarum?",
        "-- \nHarbour office",
        "Best regards,\nAnn Quill\nHarbour office\n+1 555 0100",
        "Sent from my phone",
        "__________\nSea mailing list\nsea@example.org",
        "-------------- next part --------------\nAn HTML attachment was scrubbed...",
    ],
)
def test_only_the_author_s_own_words_are_kept(tmp_path, rest):
    assert load_file(tmp_path, "a.eml", mail(f"The moon pulls.\n\n{rest}")).of_items("text") == ["The moon pulls."]


@pytest.mark.parametrize(
    ("headers", "body", "text"),
    [
        ("", "> Why?\nThe moon.\n> And?\nThe sun.", "The moon.\nThe sun."),
        ("", "Try:\n>>> 1 + 1\n2", "Try:\n>>> 1 + 1\n2"),
        ("", "See.\n---- Forwarded message ----\nFrom: Cy Vale\nDate: today\nTo: x\n\nNews.", "See.\nNews."),
        ("", "Mark the tide.\nAsk Ann Quill, or cy@example.org.", "Mark the tide.\nAsk […], or […]."),
        ("Content-Type: text/plain; format=flowed; delsp=yes\n", "Spring ti \ndes\n> a \n> b", "Spring tides"),
        ("Content-Type: text/html\n", "<p>A &amp; B</p><div>Cy wrote:</div><blockquote>Why?</blockquote>C", "A & B\nC"),
    ],
)
def test_bodies(tmp_path, headers, body, text):
    assert load_file(tmp_path, "a.eml", mail(body, headers=headers)).of_items("text") == [text]


@pytest.mark.parametrize(
    ("charset", "codec", "text"),
    [
        ("ks_c_5601-1987", "cp949", "똠방 바다"),
        ("ISO-2022-JP", "iso2022_jp", "海の潮"),
        ("Shift_JIS", "cp932", "①海の潮"),
        ("x-unknown", "utf-8", "Marée d’été"),
    ],
)
def test_charsets(tmp_path, charset, codec, text):
    word = f"=?{charset}?Q?{''.join(f'={byte:02X}' for byte in text.encode(codec))}?="
    for subject in (word, text):
        content = mail(text, subject=subject, headers=f"Content-Type: text/plain; charset={charset}\n")
        loaded = load_file(tmp_path, "a.eml", content.encode(codec))
        assert loaded.of_items("name") == loaded.of_items("text") == [text]


def test_attachments_are_named_and_not_read(tmp_path):
    message = EmailMessage()
    message["From"] = ANN
    message.set_content("Plain.")
    message.add_alternative("<p>Rich.</p>", subtype="html")
    message.add_attachment("Heights.", filename="marée.txt")
    loaded = load_file(tmp_path, "a.eml", message.as_bytes())
    assert loaded.of_items("text") == ["Plain."]
    assert loaded.values(loaded.typed(LG.Post)[0], LG.attachmentName) == ["marée.txt"]


@pytest.mark.parametrize(
    ("name", "content", "cause"), [("a.mbox", " \n", "empty"), ("a.mbox", "Hi", "mailbox"), ("a.eml", "Hi", "header")]
)
def test_refusals(tmp_path, name, content, cause):
    assert cause in load_file(tmp_path, name, content).refused[name]


def test_a_library_publishes_no_name_or_address(tmp_path):
    answer = mail(
        "Thanks, Ann. See example.org/~ann\n\nBo", "bo", "For Ann Quill", BO, 3, "References: <ann@example.org>\n"
    )
    library = Library(tmp_path / "library")
    library.add(write(tmp_path, {"sea.mbox": mbox(mail(id_="ann"), answer)}) / "sea.mbox")
    public = "\n".join(f"{s} {p} {o}" for s, p, o in library.graph if "/id/item/" in s or "/id/person/" in s)
    assert "Thanks" in public
    assert not [word for word in ("Ann", "ann", "Quill", "Bo\n", "Tarn", "@", "person") if word in public]


def test_authors_are_people_with_a_name_and_an_address(tmp_path):
    loaded = load_file(tmp_path, "a.mbox", mbox(mail(sender=BO), mail(sender='"Tarn, Bo" <BO@example.org>')))
    (person,) = loaded.typed(SCHEMA.Person)
    assert loaded.values(person, SCHEMA.name) + loaded.values(person, SCHEMA.email) == ["Bo Tarn", "bo@example.org"]
    assert loaded.of_items("author") == [value_of(person)] * 2


def test_a_forum(tmp_path):
    loaded = forum(
        tmp_path,
        {"id": "q", "thread": "q", "author": "kit7", "subject": "Tides", "text": "one", "tags": ["sea"]},
        {"id": "r", "thread": "q", "parent": "q", "author": "lu", "text": "> one\n\ntwo, @kit7\n-- \nlu"},
        {"id": "s", "thread": "s", "parent": None, "author": None, "text": ""},
    )
    assert loaded.of_items("identifier") == ["q", "r", "s"]
    assert replies(loaded) == {"two, […]": "one"}
    assert loaded.of_items("keywords") == ["sea", None, None]
    assert loaded.of_items("about") == [None] * 3
    assert [len(loaded.objects(thread, SCHEMA.hasPart)) for thread in loaded.typed(LG.Thread)] == [2, 1]


def test_other_forums_keys(tmp_path):
    loaded = forum(
        tmp_path,
        {"post_id": 8, "topic_id": 1, "reply_to": 7, "body": "[quote=a]x[/quote]two", "created_at": 86400 * 10001},
        {"post_id": 7, "topic_id": 1, "user": {"name": "Kit"}, "cooked": "<p>one</p>", "created_at": 86400 * 10000},
        {"id": "x", "reply_to": None, "message": "three"},
        {"id": "y", "reply_to": "x", "message": "four"},
    )
    assert threads(loaded) == [["one", "two"], ["three", "four"]]
    assert replies(loaded) == {"two": "one", "four": "three"}
    assert loaded.of_items("datePublished")[1] == "1997-05-19T00:00:00Z"


def test_other_records_keep_their_text(tmp_path):
    text = "> quoted\nann@example.org"
    loaded = forum(tmp_path, {"title": "A", "text": text, "topic_id": 1}, {"text": text, "thread": 1, "subject": "B"})
    assert loaded.of_items("text") == [text, text]
    assert loaded.of_items("name") == ["A", "B"]
    assert len(loaded.typed(LG.Post)) == 1


@seed(5)
@settings(max_examples=50, deadline=None)
@given(st.lists(st.integers(-3, 30), max_size=30), st.integers())
def test_threads_are_the_trees_of_replies_in_any_order(parents, order):
    roots, messages = [], []
    for at, parent in enumerate(parents):
        is_reply = 0 <= parent < at
        roots.append(roots[parent] if is_reply else str(at))
        messages.append(Links(str(at), [str(parent)] * is_reply, "Same", is_reply))
    random.Random(order).shuffle(messages)
    assert thread_keys(messages) == [roots[int(message.id)] for message in messages]


HEADERS = ["From", "To", "Subject", "Date", "References", "Content-Type", "Content-Disposition", "Content-Language"]
SCRAPS = [
    *(b"=?utf-8?b?", b"=?x?q?", b"?=", b"\xff", b"\x00", b"\x1b", b'"', b"(", b"<", b">", b"@", b";", b" ", b"a", b","),
    *(b"multipart/mixed", b"text/html", b"; charset=", b"; filename*=", b"''%ff", b"idna", b"1 Jan 0001 0:0 +2359"),
]


@seed(5)
@settings(max_examples=200, deadline=None)
@given(st.dictionaries(st.sampled_from(HEADERS), st.lists(st.sampled_from(SCRAPS)).map(b"".join)), st.binary())
def test_no_message_is_too_broken_to_be_an_item(headers, body):
    lines = b"".join(name.encode() + b": " + value + b"\n" for name, value in headers.items())
    triples = read_mbox(SEPARATOR.encode() + b"X: y\n" + lines + b"\n" + body, "a.mbox", Minter("s"), lambda _: None)
    assert sum(triple[1:] == (RDF.type, LG.Item) for triple in triples) == 1


def test_a_long_run_of_spaces_is_one(tmp_path):
    assert load_file(tmp_path, "a.eml", mail("a" + " " * 300_000 + "b")).of_items("text") == ["a b"]


@pytest.mark.parametrize("name", ["list.txt", "2020-March.txt.gz", "Inbox.mbox/mbox"])
def test_mailboxes_under_other_names(tmp_path, name):
    content = gzip.compress(LIST.encode()) if name.endswith(".gz") else LIST
    loaded = Loaded(write(tmp_path, {name: content, "note.txt": "From 10:30 on\nRoom: 4"}))
    assert (len(loaded.typed(LG.Post)), len(loaded.typed(LG.Item))) == (5, 6)
