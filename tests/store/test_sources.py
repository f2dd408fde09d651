import shutil

from loregraph import Library
from store.small_library import (
    BURROW_WORDS,
    GRAPH,
    SUBJECT,
    all_that_is_public,
    ask,
    dump,
    ids,
    item_iri,
    labels_of,
    lessons,
    quads,
    source,
    states,
    turtle,
    values,
)
from support import EXAMPLES, run_cli, write_jsonl


def names(library):
    return sorted(source.name for source in library.status().sources)


def test_adding_again_replaces(library, tmp_path):
    library.add(source(tmp_path / "a.jsonl", "old", "kept", subjects=["Gone"]))
    report = library.add(source(tmp_path / "a.jsonl", "kept", "new"))
    assert [(change.action, change.items) for change in report.sources] == [("replaced", 2)]
    assert ids(library) == ["kept", "new"]
    assert b"subject/gone" not in all_that_is_public(library)


def test_a_file_that_has_become_unreadable_keeps_its_content(library, tmp_path):
    folder = tmp_path / "folder"
    files = [source(folder / "deep" / "a.jsonl", "a"), source(tmp_path / "alone.jsonl", "alone")]
    source(folder / "b.jsonl", "b")
    library.add(folder, files[1])
    for file in files:
        file.write_text("{ broken")
    source(folder / "b.jsonl", "b2")
    assert [problem.path for problem in library.add(folder, files[1]).refused] == list(map(str, files))
    assert ids(library) == ["a", "alone", "b2"]
    files[0].unlink()
    library.add(folder)
    assert ids(library) == ["alone", "b2"]


def test_an_unreadable_files_items_are_not_merged_with_others_of_the_same_id(library, tmp_path):
    first = source(tmp_path / "folder" / "a.jsonl", "1", title="First")
    source(tmp_path / "folder" / "b.jsonl", "1", title="Second")
    library.add(first.parent)
    before = quads(library)
    first.write_text("{ broken")
    assert "stays as it was" in library.add(first.parent).warnings[0].cause
    assert quads(library) == before


def test_different_files_of_one_name_are_all_kept(library, tmp_path):
    for place in ("x", "y", "other/y"):
        library.add(source(tmp_path / place / "data.jsonl", place))
    assert ids(library) == ["other/y", "x", "y"]
    assert names(library) == ["data.jsonl", "data.jsonl 2", "y/data.jsonl"]
    library.add(source(tmp_path / "y" / "data.jsonl", "y2"))
    assert ids(library) == ["other/y", "x", "y2"]


def test_a_namesake_of_a_deleted_file_does_not_replace_it(library, tmp_path):
    for place, text in (("x", "Comets are icy."), ("y", "Bread needs yeast.")):
        (tmp_path / place).mkdir()
        (tmp_path / place / "notes.md").write_text(f"# Notes\n\n{text}")
        library.add(tmp_path / place / "notes.md")
        shutil.rmtree(tmp_path / place)
    assert values(library, "SELECT ?text { ?item schema:text ?text }") == ["Bread needs yeast.", "Comets are icy."]


def test_a_moved_source_replaces_itself(library, tmp_path):
    library.add(source(tmp_path / "x" / "data.jsonl", "a", "b", "c"), source(tmp_path / "y" / "data.jsonl", "d"))
    (tmp_path / "x").rename(tmp_path / "x2")
    (tmp_path / "y").rename(tmp_path / "y2")
    library.add(source(tmp_path / "x2" / "data.jsonl", "a", "b", "e"), tmp_path / "y2" / "data.jsonl")
    assert names(library) == ["data.jsonl", "y/data.jsonl"]
    assert ids(library) == ["a", "b", "d", "e"]
    library.remove(str(tmp_path / "y2" / "data.jsonl"))
    assert names(library) == ["data.jsonl"]


def test_removing_a_source_leaves_the_library_that_never_had_it(built, tmp_path):
    before = dump(built)
    plain = source(tmp_path / "plain.jsonl", "no-subjects")
    built.build(write_jsonl(tmp_path / "zoo.jsonl", lessons("burrow")), plain)
    assert ask(built, "term:wombat a lg:Term")
    built.remove("zoo.jsonl")
    public = all_that_is_public(built)
    assert [word for word in (*BURROW_WORDS, "zoo.jsonl") if word.encode() in public] == []
    built.remove("plain.jsonl")
    built.build(afresh=True)
    assert dump(built) == before


def test_provenance_names_what_each_enricher_read(built, tmp_path):
    built.add(turtle(tmp_path / "scheme.ttl", ":low skos:broader :top ."), source(tmp_path / "plain.jsonl", "plain"))

    def sources_of(enricher):
        query = f"SELECT ?n {{ <{GRAPH}enricher/{enricher}> prov:wasDerivedFrom [ a lg:SourceGraph ; rdfs:label ?n ] }}"
        return values(built, query)

    assert sources_of("terms") == ["lessons.jsonl"]
    assert sources_of("classify") == ["lessons.jsonl", "scheme.ttl"]


def test_add_classifies_by_the_present_rules(built, tmp_path):
    before = quads(built)
    report = built.add(source(tmp_path / "new.jsonl", "new", text=lessons("sky")[0]["text"]))
    assert report.fitted == []
    labels = labels_of(built, item_iri("new.jsonl", "new"))
    assert SUBJECT + "sky" in labels
    assert SUBJECT + "kitchen" not in labels
    assert all("new.jsonl" in subject for subject, *_ in quads(built) ^ before)
    assert states(built)["terms"] == "out of date"
    assert "terms" in built.build().fitted
    assert set(states(built).values()) == {"current"}
    assert built.build().fitted == []


def test_a_changed_setting_refits_only_what_it_bears_on(example_copy):
    built = example_copy
    (built.path / "loregraph.toml").write_text("[rules]\nleast_support = 1000\n")
    assert [states(built)[name] for name in ("terms", "rules")] == ["current", "out of date"]
    assert built.build().fitted == ["rules", "induction", "classify"]


def test_the_same_input_gives_the_same_bytes_whatever_the_hash_seed(example_library, tmp_path):
    for seed in "12":
        done = run_cli("build", EXAMPLES / "repository", library=tmp_path / seed, env={"PYTHONHASHSEED": seed})
        assert done.returncode == 0
        is_same = dump(Library(tmp_path / seed)) == dump(example_library)
        assert is_same
