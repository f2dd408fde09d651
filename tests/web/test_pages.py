import pytest
from hypothesis import given
from hypothesis import strategies as st

from loregraph.results import Evidence, Match, Tag
from loregraph.web.hierarchy import paths_to
from loregraph.web.highlighting import pieces
from web.running import texts

OURS = "http://example.org/"


def trails(page, within):
    return [texts(trail, "li") for trail in page.css(f"{within} .trail")]


def walk_pages(server, address, selector):
    found = []
    while address:
        page = server.page(address)
        found += texts(page, selector)
        address = (link := page.css_first("[rel=next]")) and link.attributes["href"]
    return found


def test_a_concept_has_its_path_sense_rules_and_items(server, example_library):
    node = next(node for node in example_library.taxonomy().nodes.values() if node.label == "igneous rock")
    page = server.page("/concept", iri=node.iri)
    assert all("Geology" in trail for trail in trails(page, "article nav"))
    assert trails(page, ".senses")[0][-2:] == ["rock", "igneous rock"]
    assert set(texts(page, ".rules pre")) == {rule.swrl for rule in example_library.rules(node.iri)}
    assert "confidence\xa0100%" in page.css_first(".rules").text()
    assert len(titles := texts(page, ".items a")) == node.items
    assert "Igneous Rocks" in titles


def test_a_topic_says_how_items_are_placed(server, example_library):
    page = server.page("/concept", iri=example_library.taxonomy().schemes[0].top[0])
    assert "an item is placed in it when its terms" in page.text()


def test_an_item_has_its_place_its_whole_text_and_its_evidence(server, example_library):
    item = example_library.item("natural-sciences/geology/volcanoes.html")
    tag = next(tag for tag in item.labels if tag.label == "magma")
    page = server.page("/item", id=item.id, label=tag.iri)
    assert trails(page, "article header") == [["Natural Sciences", "Physical Geology", "The Restless Earth"]]
    assert texts(page, ".prose p") == [line for line in item.text.split("\n") if line]
    assert texts(page, ".tag-name a") == [tag.label for tag in item.labels]
    assert set(texts(page, "mark.lit")) == {match.text for evidence in tag.evidence for match in evidence.matches}


def test_paging_reaches_every_item_once(server, example_library):
    titles = walk_pages(server, "/items", ".items a")
    assert len(set(titles)) == len(titles) == example_library.status().items
    assert titles == sorted(titles, key=str.lower)


@pytest.mark.parametrize(
    ("address", "status"),
    [
        ("/nothing", 404),
        ("/concept", 422),
        ("/concept?iri=not an iri", 404),
        ("/concept?iri=urn:nothing", 404),
        ("/scheme?iri=urn:nothing", 404),
        ("/item?id=<script>", 404),
        ("/item", 400),
        ("/items?page=0", 404),
        ("/items?page=99999999999999999999999", 404),
        ("/items?page=two", 422),
    ],
)
def test_a_wrong_address_gets_a_page(server, address, status):
    response = server.http.get(address, headers={"Accept": "text/html"})
    assert (response.status_code, response.headers["content-type"]) == (status, "text/html; charset=utf-8")
    assert "<script>" not in response.text


def test_users_text_stays_text(awkward_server):
    pages = {
        "Ours <b>bold</b>": awkward_server.page("/"),
        "<script>alert(1)</script>": awkward_server.page("/concept", iri="javascript:alert(1)"),
        "<script>alert(2)</script>": awkward_server.page("/item", id="a&b #1"),
        "<img src=x>": awkward_server.page("/items"),
        "</textarea><b>": awkward_server.page("/classify", text="</textarea><b>", title='"><b>'),
    }
    for shown, page in pages.items():
        assert shown in page.css_first("main").text()
        assert not page.css("main script, main img, main b")
        assert all(link.attributes["href"].startswith(("/", "#")) for link in page.css("a"))


def test_a_label_shows_each_of_its_parents_even_in_a_cycle(awkward_server):
    paths = trails(awkward_server.page("/concept", iri=OURS + "omelette"), "article nav")
    assert sorted(paths) == [["food"], ["hen", "egg"]]
    for name, other in (("egg", "hen"), ("hen", "egg")):
        page = awkward_server.page("/concept", iri=OURS + name)
        assert other in texts(page, ".chips span")
        assert name in texts(page, ".outline [aria-current] span")


def test_a_wide_scheme_stays_light_and_is_paged(awkward_server):
    for page in (awkward_server.page("/"), awkward_server.page("/concept", iri=OURS + "c2999")):
        assert len(page.css(".row")) < 50
    assert "c2999" in texts(page, ".outline [aria-current] span")
    labels = walk_pages(awkward_server, f"/scheme?iri={OURS}flat", ".row > [dir]")
    assert labels == [f"c{n:04}" for n in range(3000)]


def test_a_labels_items_are_paged_and_untitled_ones_go_by_their_ids(awkward_server):
    titles = walk_pages(awkward_server, f"/concept?iri={OURS}food", ".items a")
    assert set(titles) == {"<script>alert(2)</script>", *(f"untitled-{n}" for n in range(30))}


def test_a_subject_that_no_scheme_holds_has_a_page(awkward_server):
    assert len(awkward_server.page("/concept", iri=OURS + "undefined").css(".items li")) == 1


@given(st.lists(st.lists(st.sampled_from("abcde"), unique=True), min_size=5, max_size=5))
def test_paths_follow_edges_and_never_repeat_a_label(parent_lists):
    parents = dict(zip("abcde", parent_lists, strict=True))
    for path in paths_to("a", parents.__getitem__):
        assert path[-1] == "a"
        assert len(set(path)) == len(path)
        assert all(path[at - 1] in parents[path[at]] for at in range(1, len(path)))


@given(st.lists(st.lists(st.tuples(st.integers(0, 6), st.integers(1, 4)))))
def test_overlapping_evidence_marks_exactly_its_characters(spans_of_tags):
    tags = [
        Tag("", "", "", 1, [], [Evidence("", "", matches=[Match("text", at, at + length, "") for at, length in spans])])
        for spans in spans_of_tags
    ]
    found = [(character, piece.tags) for piece in pieces("0123456789", "text", tags) for character in piece.text]
    assert found == [
        (str(n), [tag for tag, spans in enumerate(spans_of_tags) if any(0 <= n - at < size for at, size in spans)])
        for n in range(10)
    ]


def test_a_weighted_rule_shows_its_words_with_their_shares(catalogue_server):
    page = catalogue_server.page("/classify", text="Volcanoes: lava and magma")
    reasons = texts(page, ".tags li:first-child .why li")
    assert any(reason.startswith("It names it: “Volcanoes”.") for reason in reasons)
    (words,) = [reason for reason in reasons if reason.startswith("Its words speak for this label")]
    assert "“lava”\N{NO-BREAK SPACE}" in words and "%" in words
    assert {"lava", "magma"} <= set(texts(page, "mark"))
