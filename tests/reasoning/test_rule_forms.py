import pytest
from hypothesis import given
from hypothesis import strategies as st

from loregraph.errors import UsageError
from loregraph.reasoning.swrl import read_rules, rule_triples
from loregraph.reasoning.syntax import parse_rule, write_rule
from loregraph.store.terms import LG, RDF, SCHEMA, SWRLB, XSD, literal
from reasoning.reference import rules


def test_the_readable_syntax():
    body, head = parse_rule('lg:Item(?i) ^ schema:name(?i, "A \\"B\\""@en) -> lg:isClassified(?i, <http://e.org/x>)')
    assert body == ((RDF.type, "?i", LG.Item), (SCHEMA.name, "?i", '"A \\"B\\""@en'))
    assert head == ((LG.isClassified, "?i", "<http://e.org/x>"),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lg:Item(?i)", r"\^ or -> at its end"),
        ("lg:Item(?i -> lg:Term(?i)", r"a comma or \) at character 12"),
        ("foo:Item(?i) -> lg:Term(?i)", "prefix foo: is unknown"),
        ("autogen0:Room(?r) -> lg:Term(?r)", "Protégé made up the prefix autogen0:"),
        ("Item(?i) -> lg:Term(?i)", "Item needs a prefix"),
        ("", "a class or a property"),
    ],
)
def test_a_mistake_is_located(text, message):
    with pytest.raises(UsageError, match=message):
        parse_rule(text)


@given(rules())
def test_both_forms_give_the_rule_back(rule):
    assert parse_rule(write_rule(rule.body, rule.head)) == (rule.body, rule.head)
    assert read_rules(rule_triples(rule)) == ([rule], [])


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("17", f'"17"^^{XSD.integer}'),
        ("-0.5", f'"-0.5"^^{XSD.decimal}'),
        ("1.0E3", f'"1.0E3"^^{XSD.double}'),
        ("true", f'"true"^^{XSD.boolean}'),
        ('"17"^^xsd:int', f'"17"^^{XSD.int}'),
        ('"17"^^"xsd:int"', f'"17"^^{XSD.int}'),
        ('"17"^^xsd:decimal', f'"17"^^{XSD.decimal}'),
        ('"off"^^xsd:string', '"off"'),
        ('"off"^^rdf:PlainLiteral', '"off"'),
        ('"aus@de"^^rdf:PlainLiteral', '"aus"@de'),
        (r'"\d+"', r'"\\d+"'),
    ],
)
def test_literals_in_built_ins_of_any_arity(written, value):
    body, head = parse_rule(f"swrlb:one({written}) ∧ swrlb:add(?a, ?b, 1, {written})→lg:Item(?a)")
    assert body == ((SWRLB.one, value), (SWRLB.add, "?a", "?b", f'"1"^^{XSD.integer}', value))
    assert parse_rule(write_rule(body, head)) == (body, head)


@given(st.text())
def test_any_text_stays_one_value(text):
    sides = ((SCHEMA.name, "?i", literal(text)),), ((RDF.type, "?i", LG.Item),)
    assert parse_rule(write_rule(*sides)) == sides
