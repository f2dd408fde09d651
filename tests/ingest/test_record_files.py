import json

import pymarc
import pytest

from ingest.loaded import load_file
from loregraph.ingest.minting import subject_iri
from loregraph.ingest.records import xml_files
from loregraph.store.terms import LG, SCHEMA, SKOS, XSD

BY = "<https://creativecommons.org/licenses/by/4.0/>"
IEEE_LOM = """<lom xmlns="http://ltsc.ieee.org/xsd/LOM">
<general><title><string language="de">Vulkane</string><string language="en">Volcanoes</string></title>
<language>eng</language><description><string>&lt;p&gt;Hot rock.&lt;/p&gt;</string></description></general>
<lifeCycle><contribute><role><source>LOMv1.0</source><value>author</value></role>
<entity>BEGIN:VCARD\nN:Ray;Ann\nEMAIL:ann@example.org\nEND:VCARD</entity></contribute>
<contribute><role><value>publisher</value></role><date><dateTime>2020</dateTime></date></contribute></lifeCycle>
<rights><description><string>CC BY 4.0</string></description></rights>
<classification><purpose><value>discipline</value></purpose><taxonPath>
<taxon><entry><string>Science</string></entry></taxon><taxon><entry><string>Geology</string></entry></taxon>
</taxonPath></classification></lom>"""
IMS_MD = """<LOM><General><Title><LangString xml:lang="x-none">Volcanoes</LangString></Title><Language>en</Language>
<Description><LangString>Hot rock.</LangString></Description></General>
<lifecycle><contribute><role><value><langstring>Author</langstring></value></role>
<centity><vcard>BEGIN:VCARD FN:Ann Ray ORG:Us END:VCARD</vcard></centity></contribute>
<contribute><date><datetime>2020</datetime></date></contribute></lifecycle>
<rights><description><langstring>http://creativecommons.org/licenses/by/4.0</langstring></description></rights>
<classification><purpose><value><langstring>Discipline</langstring></value></purpose><taxonpath><taxon><id>5</id>
<taxon><entry><langstring>Geology</langstring></entry></taxon></taxon></taxonpath></classification></LOM>"""
DUBLIN_CORE = """<metadata xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:t="http://purl.org/dc/terms/">
<dc:title>Volcanoes</dc:title><dc:creator>Ann Ray</dc:creator><t:abstract>Hot rock.</t:abstract>
<dc:date>2023-01-05T10:00:00Z</dc:date><dc:date>2020</dc:date><dc:language>English</dc:language>
<dc:subject>Geology</dc:subject><dc:rights>Ours</dc:rights><dc:rights>CC-BY-4.0</dc:rights></metadata>"""
MARC_FIELDS = [
    ("100", "Ann Ray,"),
    ("245", "Volcanoes /"),
    ("520", "Hot rock."),
    ("540", "CC BY 4.0"),
    ("650", "Geology."),
]
FIXED = f"200101s2020{'eng':>27} d"
MARCXML = (
    f'<collection xmlns="http://www.loc.gov/MARC21/slim"><record><controlfield tag="008">{FIXED}</controlfield>'
    + "".join(f'<datafield tag="{tag}"><subfield code="a">{text}</subfield></datafield>' for tag, text in MARC_FIELDS)
    + "</record></collection>"
)
MODS = """<mods><titleInfo><title>Volcanoes</title></titleInfo><name><namePart>Ann Ray</namePart></name>
<abstract>Hot rock.</abstract><originInfo><dateIssued>2020</dateIssued></originInfo>
<language><languageTerm>eng</languageTerm></language><subject><topic>Geology</topic></subject>
<accessCondition>CC BY 4.0</accessCondition></mods>"""
LRMI = {
    "@context": "http://schema.org/",
    "@type": "LearningResource",
    "headline": "Volcanoes",
    "description": "<p>Hot rock.</p>",
    "creator": {"@type": "Person", "name": "Ann Ray"},
    "datePublished": "2020",
    "inLanguage": "eng",
    "about": "Geology",
    "license": "http://creativecommons.org/licenses/by/4.0/deed.de",
}


def binary_marc():
    record = pymarc.Record()
    record.add_field(pymarc.Field("008", data=FIXED))
    record.add_field(*(pymarc.Field(tag, subfields=[pymarc.Subfield("a", text)]) for tag, text in MARC_FIELDS))
    return record.as_marc()


def response(*parts):
    return f'<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">{"".join(parts)}</OAI-PMH>'


def oai_record(identifier, metadata):
    return f"<record><header><identifier>{identifier}</identifier></header><metadata>{metadata}</metadata></record>"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *(("r.xml", record) for record in (IEEE_LOM, IMS_MD, DUBLIN_CORE, MARCXML, MODS)),
        ("r.XML", IEEE_LOM.encode("utf-16")),
        ("r.xml", '\n<?xml version="1.0"?>' + response(oai_record("a", MARCXML.replace("Volc", "Vo\x03l&#x3;c")))),
        ("r.mrc", b"00005junk\x1d" + binary_marc() + b"\n"),
        ("r.json", json.dumps(LRMI)),
        ("r.jsonld", json.dumps([LRMI])),
    ],
    ids=range(10),
)
def test_every_format_gives_the_same_record(tmp_path, name, content):
    loaded = load_file(tmp_path, name, content)
    expected = {
        "name": '"Volcanoes"',
        "description": '"Hot rock."',
        "author": '"Ann Ray"',
        "inLanguage": '"en"',
        "datePublished": f'"2020"^^{XSD.gYear}',
        "license": BY,
        "about": subject_iri("Geology"),
    }
    (item,) = loaded.typed(LG.Item)
    assert {key: " ".join(loaded.objects(item, SCHEMA[key])) for key in expected} == expected
    assert "ann@example.org" not in str(loaded.triples)


@pytest.mark.parametrize("chunk", [1, 50, 700, 2**20])
def test_a_response_is_the_same_in_chunks_of_any_size(tmp_path, monkeypatch, chunk):
    deleted = '<record><header status="deleted"><identifier>gone</identifier></header></record>'
    records = [oai_record("a", IEEE_LOM), deleted, oai_record("b", DUBLIN_CORE), oai_record("odd", "<odd/>")]
    content = response("<ListRecords>", *records, "<resumptionToken/></ListRecords>")
    whole = load_file(tmp_path, "r.xml", content)
    monkeypatch.setattr(xml_files, "MEGABYTE", chunk)
    loaded = load_file(tmp_path, "r.xml", content)
    assert (loaded.triples, loaded.of_items("identifier")) == (whole.triples, ["a", "b"])
    assert [warning.rpartition(" ")[2] for warning in loaded.warnings.split("\n")] == ["gone.", "odd."]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("r.xml", response('<error code="badResumptionToken">Too old</error>'), "badResumptionToken"),
        ("r.xml", MARCXML[:-20], "not well-formed"),
        ("r.xml", "<project/>", "root element is <project>"),
        ("r.xml", "", "empty"),
        ("r.xml", '<!DOCTYPE dc [<!ENTITY e SYSTEM "other.txt">]><dc><title>&e;</title></dc>', "not well-formed"),
        ("r.json", json.dumps(LRMI | {"@context": "https://example.org/ours"}), "example.org/ours is a web address"),
        ("r.json", '[{"title": "A"},]', "not valid JSON"),
        ("r.mrc", "no", "no records"),
    ],
    ids=range(8),
)
def test_a_file_with_no_records_is_refused_with_the_cause(tmp_path, name, content, cause):
    assert cause in load_file(tmp_path, name, content).refused[name]


def test_rdf_in_an_xml_file_is_linked_data(tmp_path):
    rdf = f'<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="{SKOS.base}">'
    assert load_file(tmp_path, "v.xml", f'{rdf}<Concept r:about="urn:x:1"/></r:RDF>').typed(LG.Label) == ["<urn:x:1>"]


def test_amb_names_its_concepts_in_several_languages(tmp_path):
    record = {
        "@context": ["https://w3id.org/kim/amb/context.jsonld", {"@language": "de"}],
        "id": "https://example.org/1",
        "type": ["LearningResource"],
        "name": "Vulkane",
        "about": [{"id": "urn:x:1", "type": "Concept", "prefLabel": {"de": "Geologie"}}],
    }
    loaded = load_file(tmp_path, "r.json", json.dumps(record))
    assert loaded.objects(*loaded.typed(LG.Item), SCHEMA.about) == ["<urn:x:1>"]
    assert '"Geologie"@de' in [o for s, _, o in loaded.triples if s == "<urn:x:1>"]
