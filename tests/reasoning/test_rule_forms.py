import pytest
from hypothesis import given

from loregraph.errors import UsageError
from loregraph.reasoning.swrl import read_rules, rule_triples
from loregraph.reasoning.syntax import parse_rule, write_rule
from loregraph.store.terms import LG, RDF, SCHEMA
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
