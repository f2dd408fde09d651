import csv
import io

import pytest
from rdflib import SKOS, Graph, URIRef

from loregraph.errors import NotFoundError, UnreadableError, UsageError
from support import run_cli
from unification.vocabularies import address, exported, key_of, library_of, proposed

SKY_AND_EARTH = ["planets", "metals", "Venus < planets", "iron < metals"]


@pytest.fixture
def pets(tmp_path):
    a = ["animals", "dogs < animals", "cats < animals", "odd: =SUM(A1), Über", "trains"]
    return library_of(tmp_path, a, ["animal", "dog < animal", "cat < animal", "odd: =SUM(A1), Über", "railways"])


def stored(library):
    return {(key_of(m.source.iri), m.relation, key_of(m.target.iri)) for m in library.align("a", "b").accepted}


@pytest.mark.parametrize(
    ("ours", "theirs", "relation"),
    [
        ("Mice", "mouse", "exactMatch"),
        ("Energy, Solar", "solar energy", "exactMatch"),
        ("history of art", "art history", "exactMatch"),
        ("colour vision", "Color vision", "exactMatch"),
        ("data bases", "databases", "exactMatch"),
        ("cars | automobiles", "automobiles", "closeMatch"),
        ("interest (economics)", "interest", "closeMatch"),
        ("testis", "testicles", "closeMatch"),
        ("lung diseases", "diseases", "broadMatch"),
        ("glands", "sweat glands", "narrowMatch"),
        ("mercury (planet)", "mercury (metal)", None),
        ("universe", "university", None),
        ("school music", "music school", None),
        ("AIDS", "aid", None),
        ("C++", "C", None),
        ("vitamin A", "vitamin D", None),
        ("black holes", "holes", None),
    ],
)
def test_names(tmp_path, ours, theirs, relation):
    library = library_of(tmp_path, [f"x: {ours}"], [f"y: {theirs}"])
    assert proposed(library) == ({("x", relation, "y")} if relation else set())


def test_across_languages_long_cognates_match_and_short_false_friends_do_not(tmp_path):
    library = library_of(tmp_path, ["crystallography", "gift"], ["Kristallographie", "Gift"], language="de")
    assert proposed(library) == {("crystallography", "closeMatch", "Kristallographie")}


def test_neighbours_tell_homonyms_apart(tmp_path):
    a, b = ["p: mercury < planets", "m: mercury < metals"], ["one: mercury < metals", "two: mercury < planets"]
    found = proposed(library_of(tmp_path, SKY_AND_EARTH + a, SKY_AND_EARTH + b))
    assert {("p", "exactMatch", "two"), ("m", "exactMatch", "one")} <= found


def test_a_lone_homonym_in_other_company_is_not_matched(tmp_path):
    library = library_of(tmp_path, [*SKY_AND_EARTH, "mercury < planets"], [*SKY_AND_EARTH, "mercury < metals"])
    assert not [m for m in proposed(library) if m[0] == m[2] == "mercury"]


def test_a_qualifier_is_checked_against_the_others_parents(tmp_path):
    library = library_of(tmp_path, ["planets", "mercury < planets"], ["p: Mercury (planet)", "m: mercury (metal)"])
    assert ("mercury", "exactMatch", "p") in proposed(library)


def test_items_tell_homonyms_apart_and_without_them_neither_is_chosen(tmp_path):
    a, b = ["cell", "crime"], ["one: cell", "two: cell"]
    assert proposed(library_of(tmp_path, a, b)) == set()
    tags = ["a/cell b/two"] * 5 + ["a/crime b/one"] * 3
    assert proposed(library_of(tmp_path, a, b, tags)) == {("cell", "exactMatch", "two")}


def test_the_same_items_match_concepts_with_no_language_in_common(tmp_path):
    tags = ["a/dogs b/Hund"] * 6 + ["a/trains b/Zug"] * 6
    found = proposed(library_of(tmp_path, ["dogs", "trains"], ["Hund", "Zug"], tags, "de"))
    assert found == {("dogs", "closeMatch", "Hund"), ("trains", "closeMatch", "Zug")}


def test_items_that_could_not_be_shared_do_not_count_against_a_pair(tmp_path):
    (plain,) = library_of(tmp_path, ["dogs"], ["dogs"]).align("a", "b").proposed
    (tagged,) = library_of(tmp_path, ["dogs"], ["dogs"], ["a/dogs"] * 9 + ["b/dogs"] * 9).align("a", "b").proposed
    assert tagged.score == plain.score


def test_no_proposal_closes_a_cycle(tmp_path):
    library = library_of(tmp_path, ["logic", "algebra < logic"], ["algebra", "logic < algebra"])
    assert len(proposed(library)) == 1


def test_accepting_is_one_commit_that_is_exported_and_can_be_undone(pets):
    commits = len(pets.log())
    before = proposed(pets)
    assert len(pets.log()) == commits
    assert pets.review_mappings("a", "b", above=0.85).accepted == 4
    assert (len(pets.log()), stored(pets), proposed(pets)) == (commits + 1, before, set())
    dogs, dog = URIRef(address("a", "dogs")), URIRef(address("b", "dog"))
    assert {(dogs, SKOS.exactMatch, dog), (dog, SKOS.exactMatch, dogs)} <= set(exported(pets))
    pets.undo()
    assert (stored(pets), proposed(pets)) == (set(), before)


def test_a_rejected_pair_stays_away_until_it_is_accepted(pets):
    pets.review_mappings("a", "b", reject=[("Dogs", "dog")], above=0.85)
    pets.build()
    assert "dogs" not in {m[0] for m in proposed(pets, threshold=0) | stored(pets) if m[2] == "dog"}
    assert not [m for m in pets.align("b", "a").proposed if (m.source.label, m.target.label) == ("dog", "dogs")]
    pets.review_mappings("a", "b", accept=[("dogs", "closeMatch", "dog")])
    assert ("dogs", "closeMatch", "dog") in stored(pets)


def test_a_new_relation_replaces_the_old_and_repeating_it_changes_nothing(pets):
    pets.review_mappings("a", "b", accept=[("trains", "railways")])
    pets.review_mappings("a", "b", accept=[("trains", "skos:broadMatch", "railways")])
    commits = len(pets.log())
    assert pets.review_mappings("a", "b", accept=[("trains", "broad", "railways")]).unchanged == 1
    assert (stored(pets), len(pets.log())) == ({("trains", "broadMatch", "railways")}, commits)


@pytest.mark.parametrize(
    ("second", "why"),
    [(("cats", "dog"), "already has a counterpart"), (("animals", "broadMatch", "dog"), "cycle")],
)
def test_contradictions_are_refused_whole(pets, second, why):
    with pytest.raises(UsageError, match=why):
        pets.review_mappings("a", "b", accept=[("dogs", "dog"), second])
    assert stored(pets) == set()


def test_s46_holds_through_a_third_scheme(pets):
    ends = (address("a", "trains"), address("b", "railways"))
    pets.update("INSERT DATA {{ <urn:x:rail> skos:exactMatch <{}>, <{}> }}".format(*ends))
    for relation in ("broadMatch", "narrowMatch", "relatedMatch"):
        with pytest.raises(UsageError, match="same"):
            pets.review_mappings("a", "b", accept=[("trains", relation, "railways")])


def test_mistakes_are_named(pets):
    with pytest.raises(NotFoundError, match="Did you mean “dogs”"):
        pets.review_mappings("a", "b", accept=[("dogz", "dog")])
    with pytest.raises(UsageError, match="same scheme"):
        pets.align("a", "A")
    with pytest.raises(UsageError, match="from 0 to 1"):
        pets.review_mappings("a", "b", above=90)


@pytest.mark.parametrize(
    ("delimiter", "encoding"), [(",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16"), ("\t", "utf-8")]
)
def test_a_sheet_comes_back_as_a_spreadsheet_saves_it(pets, tmp_path, delimiter, encoding):
    printed = run_cli("align", "a", "b", "--format", "csv", library=pets.path).stdout
    header, *rows = csv.reader(io.StringIO(printed.removeprefix("\ufeff")))
    assert "'=SUM(A1), Über" in [row[2] for row in rows]
    for row in rows:
        row[0] = {"dogs": " Yes", "cats": "REJECT"}.get(row[2], "")
    with (tmp_path / "sheet.csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([[cell.title() for cell in header], [""] * 8, *rows])
    done = run_cli("align", "a", "b", "--reviewed", tmp_path / "sheet.csv", library=pets.path)
    assert done.stdout == "Accepted 1 mapping, and rejected 1.\n"
    assert stored(pets) == {("dogs", "exactMatch", "dog")}
    assert ("cats", "exactMatch", "cat") not in proposed(pets)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("decision,source,target\n,dogs,dog\n", "No mapping in it is marked"),
        ("decision,source,target\nyes,cats,cat\nmaybe,dogs,dog\n", "Line 3"),
        ("left,right\ndogs,dog\n", "no column “source”"),
    ],
)
def test_a_bad_sheet_stores_nothing(pets, tmp_path, text, cause):
    (tmp_path / "sheet.csv").write_text(text)
    with pytest.raises(UnreadableError, match=cause):
        pets.review_mappings("a", "b", file=tmp_path / "sheet.csv")
    assert stored(pets) == set()


def test_turtle_holds_the_proposals_and_comes_back_in_either_direction(pets, tmp_path):
    before, path = proposed(pets), tmp_path / "mappings.ttl"
    path.write_text(run_cli("align", "a", "b", "--format", "ttl", library=pets.path).stdout, "utf-8")
    assert {(key_of(s), p.fragment, key_of(o)) for s, p, o in Graph().parse(path)} == before
    pets.review_mappings("b", "a", file=path)
    assert stored(pets) == before
