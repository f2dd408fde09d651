"""Expected values are the examples of XPath's Functions and Operators, where it has one."""

import pytest

from loregraph.reasoning.forward import Reasoner
from loregraph.reasoning.rules import RunawayRuleError, UnsupportedRuleError, check_rule
from loregraph.reasoning.swrl import read_rules, rule_triples
from loregraph.reasoning.syntax import abbreviate
from loregraph.store.terms import RDF, SWRL, XSD, number
from reasoning.written import EX, rule

THING = f"<{EX}thing>"


def concluded(text, facts=((THING, RDF.type, f"<{EX}Thing>"),)):
    check_rule(written := rule("tried", text))
    return [abbreviate(triple[2]) for triple in Reasoner([written]).close(facts).derived]


@pytest.mark.parametrize(
    ("call", "results"),
    [
        ("add(?v, 1, 2, 3)", ["6"]),
        ("add(?v, 0.1, 0.2)", ["0.3"]),
        ('add(?v, 1, "2"^^xsd:byte)', ["3"]),
        ('add(?v, 1, "0.5"^^xsd:double)', ['"1.5"^^xsd:double']),
        ('add(?v, 1, "2")', []),
        ("add(?v, 1, true)", []),
        ("subtract(?v, 1, 2.5)", ["-1.5"]),
        ("multiply(?v, 2, 3, 4)", ["24"]),
        ("divide(?v, 1, 8)", ["0.125"]),
        ("divide(?v, 1, 0)", []),
        ('divide(?v, -1, "0"^^xsd:double)', ['"-INF"^^xsd:double']),
        ("integerDivide(?v, -3, 2)", ["-1"]),
        ("integerDivide(?v, -3.5, 3)", ["-1"]),
        ("mod(?v, 10, 3)", ["1"]),
        ("mod(?v, -7, 2)", ["-1"]),
        ("mod(?v, 4.5, 1.2)", ["0.9"]),
        ("pow(?v, 2, 10)", ["1024"]),
        ("pow(?v, 2, -3)", ["0.125"]),
        ("unaryMinus(?v, 3)", ["-3"]),
        ("unaryPlus(?v, -3)", ["-3"]),
        ("abs(?v, -10.5)", ["10.5"]),
        ("ceiling(?v, -10.5)", ['"-10"^^xsd:decimal']),
        ("floor(?v, -10.5)", ['"-11"^^xsd:decimal']),
        ("round(?v, 2.5)", ['"3"^^xsd:decimal']),
        ("round(?v, -2.5)", ['"-2"^^xsd:decimal']),
        ("roundHalfToEven(?v, 2.5)", ['"2"^^xsd:decimal']),
        ("roundHalfToEven(?v, 35612.25, -2)", ['"35600"^^xsd:decimal']),
        ("sin(?v, 0)", ['"0"^^xsd:double']),
        ("cos(?v, 0)", ['"1"^^xsd:double']),
        ("tan(?v, 0)", ['"0"^^xsd:double']),
        ("booleanNot(?v, true)", ["false"]),
        ('stringConcat(?v, "un", "grateful"@en, 2)', ['"ungrateful2"']),
        ('substring(?v, "motor car", 6)', ['" car"']),
        ('substring(?v, "12345", 1.5, 2.6)', ['"234"']),
        ('substring(?v, "12345", -3, 5)', ['"1"']),
        ('substring(?v, "12345", 5, -3)', ['""']),
        ('stringLength(?v, "Grüße"@de)', ["5"]),
        ('normalizeSpace(?v, " The  wealthy curled ")', ['"The wealthy curled"']),
        ('upperCase(?v, "abCd0")', ['"ABCD0"']),
        ('lowerCase(?v, "ABc!D")', ['"abc!d"']),
        ('translate(?v, "--aaa--", "abc-", "ABC")', ['"AAA"']),
        ('substringBefore(?v, "tattoo", "attoo")', ['"t"']),
        ('substringBefore(?v, "tattoo", "tatto")', ['""']),
        ('substringAfter(?v, "tattoo", "tat")', ['"too"']),
        ('replace(?v, "abracadabra", "a(.)", "a$1$1")', ['"abbraccaddabbra"']),
        ('replace(?v, "abracadabra", "A.*?a", "*", "i")', ['"*c*bra"']),
        (r'tokenize(?v, "1, 15, 24", "(,)\s*")', ['"1"', '"15"', '"24"']),
    ],
)
def test_a_function_binds_its_first_argument(call, results):
    assert concluded(f"swrlb:{call} ^ ex:Thing(?x) -> ex:value(?x, ?v)") == results


@pytest.mark.parametrize(
    ("call", "holds"),
    [
        ("equal(1, 1.0)", True),
        ('equal(0.1, "0.1"^^xsd:double)', True),
        ('equal(1, "1")', False),
        ("equal(1, true)", False),
        ('equal("NaN"^^xsd:double, "NaN"^^xsd:double)', False),
        ("notEqual(ex:a, ex:b)", True),
        ("lessThan(ex:a, ex:b)", False),
        ("lessThan(9, 10)", True),
        ('lessThan("9", "10")', False),
        ('lessThan(9, "10")', False),
        ("lessThanOrEqual(2, 2.0)", True),
        ('greaterThan("2024-03-01"^^xsd:date, "2024-02-29T23:00:00"^^xsd:dateTime)', True),
        ('greaterThanOrEqual("2024"^^xsd:gYear, "2024-06-01"^^xsd:date)', False),
        ('equal("2002-04-02T12:00:00-01:00"^^xsd:dateTime, "2002-04-02T17:00:00+04:00"^^xsd:dateTime)', True),
        ('lessThan("2004-12-25Z"^^xsd:date, "2004-12-25-05:00"^^xsd:date)', True),
        ("add(3.0, 1, 2)", True),
        ("add(4, 1, 2)", False),
        ('stringEqualIgnoreCase("Straße"@de, "STRASSE")', True),
        ('contains("tattoo"@en, "t")', True),
        ('contains("tattoo", "ttt")', False),
        ('containsIgnoreCase("Tattoo", "TAT")', True),
        ('startsWith("tattoo", "att")', False),
        ('endsWith("tattoo", "too")', True),
        ('matches("abracadabra", "^a.*a$")', True),
        ('matches("abracadabra", "^bra")', False),
        (r'matches("Éa", "^\p{Lu}")', True),
    ],
)
def test_a_test(call, holds):
    assert bool(concluded(f"ex:Thing(?x) ^ swrlb:{call} -> ex:Passed(?x)")) == holds


def test_a_value_in_a_rule_matches_any_spelling_of_it():
    assert concluded("ex:size(?x, 1) -> ex:small(?x, true)", [(THING, f"<{EX}size>", f'"01"^^{XSD.int}')]) == ["true"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("ex:p(?x, ?y) -> ex:q(?x, ?z)", r"\?z is in its head but not in its body"),
        ("ex:p(?x, ?y) ^ swrlb:lessThan(?y, ?z) -> ex:A(?x)", r"\?z is unbound"),
        ("ex:p(?x, ?y) ^ swrlb:add(?y, ?z, 1) -> ex:A(?x)", r"\?z is unbound"),
        ("ex:p(?x, ?y) ^ swrlb:listConcat(?z, ?y) -> ex:A(?x)", "swrlb:listConcat is not supported"),
        ("ex:p(?x, ?y) ^ swrlb:lessThan(?y) -> ex:A(?x)", "swrlb:lessThan takes 2 arguments, not 1"),
        ("ex:p(?x, ?y) -> swrlb:lessThan(?y, 1)", "is in its head"),
        ('ex:p(?x, ?y) ^ swrlb:matches(?y, "(") -> ex:A(?x)', "not a regular expression"),
        ("ex:p(?x, ?y, ?z) -> ex:A(?x)", "takes 2 arguments, not 3"),
        ("ex:p(?x, ?y) ^ owl:sameAs(?x, ?y) -> ex:A(?x)", "sameAs is not supported"),
        ("owl:Thing(?x) -> ex:A(?x)", "only owl:Thing binds it"),
    ],
)
def test_a_rule_that_cannot_be_run_is_refused_with_the_cause(text, cause):
    with pytest.raises(UnsupportedRuleError, match=cause):
        check_rule(rule("refused", text))


def test_built_ins_names_and_switches_survive_rdf():
    text = "ex:p(?x, ?n) ^ swrlb:add(?m, ?n, 1) ^ ex:q(?x, ?y) ^ owl:differentFrom(?x, ?y) -> ex:r(?y, ?m)"
    triples = list(rule_triples(written := rule("sum", text, enabled=False)))
    assert read_rules(triples) == ([written], [])
    kinds = [o for _, p, o in triples if p == RDF.type]
    counted = (
        SWRL.BuiltinAtom,
        SWRL.DatavaluedPropertyAtom,
        SWRL.IndividualPropertyAtom,
        SWRL.DifferentIndividualsAtom,
    )
    assert list(map(kinds.count, counted)) == [1, 2, 1, 1]


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("swrlb:add(?m, ?n, 1)", "keeps computing"),
        ("swrlb:multiply(?m, ?n, ?n)", "digits"),
        ("swrlb:pow(?m, ?n, 99999999999)", "digits"),
        ("swrlb:stringConcat(?m, ?n, ?n)", "characters"),
        ("ex:p(?x, ?k) ^ swrlb:add(?m, ?n, ?k)", "matches in more than"),
    ],
)
def test_a_rule_that_never_ends_is_stopped(step, cause, monkeypatch):
    monkeypatch.setattr("loregraph.reasoning.limits._MOST_MATCHES", 50_000)
    with pytest.raises(RunawayRuleError, match=f"“tried” was stopped.*{cause}"):
        concluded(f"ex:p(?x, ?n) ^ {step} -> ex:p(?x, ?m)", [(THING, f"<{EX}p>", number(2))])


def test_a_bounded_count_runs_to_its_end():
    counting = "ex:p(?x, ?n) ^ swrlb:lessThan(?n, 3000) ^ swrlb:add(?m, ?n, 1) -> ex:p(?x, ?m)"
    assert concluded(counting, [(THING, f"<{EX}p>", number(0))]) == [str(n) for n in range(1, 3001)]
