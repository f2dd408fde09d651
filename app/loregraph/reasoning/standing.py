"""Reads the rules that every library gets, from rules/*.swrl."""

from loregraph.knowledge import knowledge_path
from loregraph.reasoning.rules import Rule
from loregraph.reasoning.syntax import parse_rule
from loregraph.store.terms import LG, mint


def standing_rules() -> list[Rule]:
    """A file holds one rule, after comment lines that say what it is for."""
    rules = []
    for path in sorted(knowledge_path("rules").glob("*.swrl")):
        lines = path.read_text("utf-8").splitlines()
        comment = " ".join(line[1:].strip() for line in lines if line.startswith("#"))
        body, head = parse_rule(" ".join(line for line in lines if not line.startswith("#")))
        rules.append(Rule(mint("rule", path.stem), body, head, LG.StandingRule, comment=comment))
    return rules
