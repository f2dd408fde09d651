import gzip
import json
import random

import pytest

from loregraph import Library
from support import SHARED_DATA, require, write_jsonl
from taxonomy.integrity import assert_sound, parents_by_name

GERMAN = {
    "frames": [
        "Im {0} untersuchen wir {1} und {2}.",
        "Wir zeichnen {1} im {0}, danach {2}.",
        "Warum sich {1} verändert, zeigt der {0}.",
        "Ohne {1} versteht man {2} im {0} kaum.",
    ],
    "settings": ["Kurs", "Unterricht", "Versuch", "Vortrag", "Film", "Aufsatz", "Atlas", "Katalog"],
    "subjects": {
        "Zelle": ["die Zelle", "die Nervenzelle", "die Muskelzelle", "die Membran"],
        "Akkord": ["den Akkord", "den Durakkord", "den Mollakkord", "die Tonleiter"],
        "Gestein": ["das Gestein", "das Sedimentgestein", "das Tiefengestein", "den Vulkan"],
    },
    "definition": "Die Membran ist eine dünne Hülle, die jede Zelle nach außen abschließt.",
    "edges": [("Nervenzelle", "Zelle"), ("Mollakkord", "Akkord"), ("Sedimentgestein", "Gestein"), ("Membran", "Zelle")],
}
SPANISH = {
    "frames": [
        "En el {0} estudiamos {1} y {2}.",
        "Con el {0} se dibuja {1}, y después {2}.",
        "Por qué cambia {1}, lo muestra el {0}.",
        "Sin {1} no se entiende {2} en el {0}.",
    ],
    "settings": ["curso", "taller", "ensayo", "libro", "vídeo", "museo", "atlas", "catálogo"],
    "subjects": {
        "Célula": ["la célula", "la célula nerviosa", "la célula muscular", "la membrana"],
        "Acorde": ["el acorde", "el acorde disminuido", "el acorde de séptima", "la escala"],
        "Roca": ["la roca", "la roca sedimentaria", "la roca ígnea", "el volcán"],
    },
    "definition": "La membrana es una capa fina que separa cada célula de lo que la rodea.",
    "edges": [
        ("célula nerviosa", "Célula"),
        ("acorde de séptima", "Acorde"),
        ("roca ígnea", "Roca"),
        ("membrana", "Célula"),
    ],
}


@pytest.mark.parametrize(("language", "course"), [("de", GERMAN), ("es", SPANISH)])
def test_a_language_without_wordnet_gets_topics_kinds_and_definitions(tmp_path, language, course):
    chance, rows = random.Random(0), []
    for subject, (main, *others) in course["subjects"].items():
        for lesson in range(8):
            terms = [main, main, main, *others]
            sentences = [
                chance.choice(course["frames"]).format(chance.choice(course["settings"]), *chance.sample(terms, 2))
                for _ in range(16)
            ]
            rows.append({"id": f"{subject} {lesson}", "text": " ".join(sentences)})
    rows[0]["text"] += " " + course["definition"]
    library = Library(tmp_path / "library")
    library.build(write_jsonl(tmp_path / "course.jsonl", rows))

    assert_sound(library)
    nodes = library.taxonomy().nodes
    placed = {(row["id"].split()[0], nodes[row["topics"][0]].label) for row in map(json.loads, library.export("jsonl"))}
    assert placed == {(subject, subject) for subject in course["subjects"]}
    parents = {name.casefold(): above for name, above in parents_by_name(library).items()}
    assert [(child, parent) for child, parent in course["edges"] if parent not in parents[child.casefold()]] == []
    described = "SELECT ?text (LANG(?text) AS ?language) { ?concept skos:definition ?text }"
    assert library.query(described).rows() == [{"text": course["definition"], "language": language}]
    assert library.query("SELECT * { ?concept lg:sense ?sense }").rows() == []


def shared_rows(name):
    path = SHARED_DATA / "corpora" / name
    require(path.exists(), "the shared data is absent")
    return list(map(json.loads, gzip.decompress(path.read_bytes()).splitlines()))


def test_a_forum_s_short_messages(tmp_path):
    fields = ("id", "thread", "subject", "text")
    rows = [{key: row[key] for key in fields} for row in shared_rows("forum/bicycles_meta.jsonl.gz")]
    library = Library(tmp_path / "library")
    library.build(write_jsonl(tmp_path / "forum.jsonl", rows), only=["taxonomy"])
    assert_sound(library)
    parents = parents_by_name(library)
    assert {"Questions", "Tags", "Moderator elections"} <= {name for name, above in parents.items() if not above}
    assert parents["duplicate question"] >= {"Questions"}


def test_textbooks_get_groups_that_are_named_from_wordnet(tmp_path):
    rows = [{key: row[key] for key in ("id", "title", "text")} for row in shared_rows("openstax/sections.jsonl.gz")]
    library = Library(tmp_path / "library")
    library.build(write_jsonl(tmp_path / "books.jsonl", rows), only=["taxonomy"])
    assert_sound(library)
    edges = library.select("edges")
    evidence = {basis for edge in edges for basis in edge["evidence"].split(", ")}
    assert evidence == {"topic", "head noun", "WordNet", "pattern", "inclusion", "cluster"}
    assert all(edge["quote"] for edge in edges if "pattern" in edge["evidence"] and "cluster" not in edge["evidence"])
    assert "President of the United States" in parents_by_name(library)["Thomas Jefferson"]
