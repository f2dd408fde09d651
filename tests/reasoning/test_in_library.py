"""People's rules and axioms, as a library runs them."""

import pytest

from loregraph.enrichers.base import Batch
from loregraph.enrichers.classify import label_closure_of
from loregraph.enrichers.view import LibraryView
from loregraph.errors import UsageError
from loregraph.store.database import Database
from loregraph.store.items import Item
from loregraph.store.terms import LG
from reasoning.written import EX, LESSONS, PLANET, VETO, insert, library_of, pairs, rule, update

SKY = {("sky", "planet"), ("sky", "astronomy")}
LAB = {("lab", "planet"), ("lab", "astronomy")}


def model_of(library):
    return LibraryView(Database(library.path).head()).model("classify")


def labelled(library):
    return pairs(library, "lg:isClassified")


def test_a_new_word_is_found_in_stored_and_unsaved_texts(tmp_path):
    library = library_of(tmp_path, LESSONS, PLANET, VETO)
    assert pairs(library, "lg:hasTerm") == {("sky", "mercury"), ("lab", "mercury"), ("lab", "thermometer")}
    unsaved = [Item("<x:1>", text="The craters of Mercury"), Item("<x:2>", text="Mercury in a clinical thermometer")]
    closure = label_closure_of(Batch(unsaved, {}.get, []), model_of(library))
    assert [firing.conclusion[:2] for firing in closure.firings] == [("<x:2>", LG.vetoed), ("<x:1>", LG.isClassified)]
    assert closure.withheld == {("<x:2>", LG.isClassified, f"<{EX}planet>")}


def test_labels_are_found_without_the_rules_that_lead_to_none(tmp_path):
    induced = rule("roughly", "lg:hasTerm(?i, term:sun) -> lg:approximates(?i, ex:planet)", kind=LG.InducedRule)
    library = library_of(tmp_path, LESSONS + "ex:sky lg:hasTerm term:sun .", induced)
    assert (pairs(library, "lg:approximates"), pairs(library, "lg:firedRule")) == ({("sky", "planet")}, set())
    assert not model_of(library).has_label_rules
    insert(library, PLANET)
    model = model_of(library)
    assert model.has_label_rules
    assert [one for one in model.rules if one not in model.label_rules] == [induced]


def test_a_new_word_is_found_by_the_stems_of_each_language(tmp_path):
    items = 'ex:de a lg:Item ; schema:name "Die Häuser der Stadt" ; schema:inLanguage "de" .'
    library = library_of(tmp_path, items, rule("house", "lg:hasTerm(?i, ex:Haus) -> lg:isClassified(?i, ex:house)"))
    assert labelled(library) == {("de", "house")}


def test_a_veto_withholds_the_label_and_its_ancestors_until_the_subject_is_stated(tmp_path):
    library = library_of(tmp_path, LESSONS, PLANET)
    assert labelled(library) == SKY | LAB
    insert(library, VETO)
    assert labelled(library) == SKY
    update(library, "INSERT DATA { ex:lab schema:about ex:planet }")
    assert labelled(library) == SKY | LAB


def test_vetoes_read_the_labels_that_would_hold_without_any(tmp_path):
    rivals = [
        rule("is-metal", "lg:hasTerm(?i, term:mercury) -> lg:isClassified(?i, ex:metal)"),
        rule("one", "lg:isClassified(?i, ex:chemistry) -> lg:vetoed(?i, ex:planet)"),
        rule("other", "lg:isClassified(?i, ex:astronomy) -> lg:vetoed(?i, ex:metal)"),
    ]
    assert labelled(library_of(tmp_path, LESSONS, PLANET, *rivals)) == set()


def test_false_wins_when_a_rule_is_both_enabled_and_not(tmp_path):
    library = library_of(tmp_path, LESSONS + "ex:is-planet swrla:isRuleEnabled false, true .", PLANET)
    assert labelled(library) == set()
    update(library, "DELETE DATA { ex:is-planet swrla:isRuleEnabled false }")
    assert labelled(library) == SKY | LAB


def test_a_disabled_weighted_rule_suggests_nothing(tmp_path):
    library = library_of(
        tmp_path, LESSONS + "ex:sky lg:suggested ex:planet . ex:weights a lg:WeightedRule ; lg:concludes ex:planet ."
    )
    assert labelled(library) == SKY
    update(library, "INSERT DATA { ex:weights swrla:isRuleEnabled false }")
    assert labelled(library) == pairs(library, "lg:isClassified", "live") == set()
    assert "disabled" in library.explain("sky", "planet").summary


def test_a_course_follows_the_labels_of_its_parts(tmp_path):
    upward = rule("upward", "schema:hasPart(?c, ?p) ^ lg:isClassified(?p, ex:planet) -> lg:isClassified(?c, ex:planet)")
    parts = "ex:course schema:hasPart ex:unit . ex:unit schema:hasPart ex:new ."
    library = library_of(tmp_path, parts, PLANET, upward)
    (tmp_path / "new.ttl").write_text(f'<{EX}new> a <https://schema.org/Book> ; <https://schema.org/name> "Mercury" .')
    library.add(tmp_path / "new.ttl")
    assert labelled(library) == {("new", "planet"), ("unit", "planet"), ("course", "planet")}
    library.remove("new.ttl")
    assert labelled(library) == set()


def test_other_links_count_as_broader(tmp_path):
    library = library_of(tmp_path, LESSONS + "ex:partOf rdfs:subPropertyOf skos:broader .", PLANET, VETO)
    update(library, "INSERT DATA { ex:astronomy ex:partOf ex:a . ex:a lg:kindOf ex:b . ex:c skos:narrower ex:b }")
    assert labelled(library) == SKY | {("sky", "a"), ("sky", "b"), ("sky", "c")}


def test_the_core_ontology_adds_only_what_a_rule_reads(tmp_path):
    library = library_of(tmp_path, LESSONS)
    assert not any(enricher.notes for enricher in library.status().enrichers)
    assert {o for s, o in pairs(library, "a") if s == "sky"} == {"ontology#Item"}
    assert pairs(library, "skos:narrower") == set()
    insert(library, rule("works", "schema:CreativeWork(?w) -> ex:isWork(?w, true)"))
    assert pairs(library, "ex:isWork") == {("sky", "true"), ("lab", "true")}


def test_property_axioms(tmp_path):
    library = library_of(
        tmp_path,
        """
        ex:before a owl:TransitiveProperty ; owl:inverseOf ex:after ; owl:equivalentProperty ex:precedes .
        ex:near a owl:SymmetricProperty .  ex:nearLater owl:propertyChainAxiom (ex:before ex:near) .
        ex:a ex:precedes ex:b .  ex:c ex:after ex:b .  ex:d ex:near ex:c .
        """,
    )
    assert pairs(library, "ex:before") == pairs(library, "ex:precedes") == {("a", "b"), ("b", "c"), ("a", "c")}
    assert pairs(library, "ex:after") == {("b", "a"), ("c", "b"), ("c", "a")}
    assert pairs(library, "ex:nearLater") == {("a", "d"), ("b", "d")}


def test_class_axioms(tmp_path):
    library = library_of(
        tmp_path,
        """
        ex:teaches rdfs:range ex:Course .  ex:Human owl:equivalentClass ex:Person .
        ex:ann a ex:Human ; ex:teaches ex:art .
        ex:Teacher owl:intersectionOf (ex:Person [ owl:onProperty ex:teaches ; owl:someValuesFrom ex:Course ]) ;
            rdfs:subClassOf [ owl:onProperty ex:teaches ; owl:allValuesFrom ex:Taught ] .
        """,
    )
    classes = {pair for pair in pairs(library, "a") if pair[0] in ("ann", "art")}
    assert classes == {("ann", "Human"), ("ann", "Person"), ("ann", "Teacher"), ("art", "Course"), ("art", "Taught")}


def test_what_is_not_run_is_named(tmp_path):
    library = library_of(
        tmp_path,
        """
        ex:A owl:disjointWith ex:B, ex:C ; rdfs:subClassOf [ owl:onProperty ex:p ; owl:minCardinality 1 ] .
        ex:p a owl:FunctionalProperty .  ex:a owl:sameAs ex:b .
        """,
        rule("dated", "ex:p(?x, ?d) ^ swrlb:addDayTimeDurations(?e, ?d, ?d) -> ex:q(?x, ?e)"),
    )
    notes = " ".join(note for enricher in library.status().enrichers for note in enricher.notes)
    for named in ("disjointWith (2)", "cardinality restriction", "FunctionalProperty", "sameAs", "addDayTimeDurations"):
        assert named in notes


def test_a_rule_that_never_ends_leaves_the_library_as_it_was(tmp_path):
    library = library_of(tmp_path, LESSONS + "ex:sky ex:count 1 .")
    with pytest.raises(UsageError, match="“endless” was stopped"):
        insert(library, rule("endless", "ex:count(?x, ?n) ^ swrlb:add(?m, ?n, 1) -> ex:count(?x, ?m)"))
    assert len(library.log()) == 1
