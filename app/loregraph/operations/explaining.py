"""Proves that an item has a label, or finds what kept it from having it."""

from collections.abc import Iterator

from loregraph.edition import Edition
from loregraph.operations.fact_origins import FactOrigins
from loregraph.operations.inferring import Asserted
from loregraph.reasoning.backward import Chainer, Program, Values
from loregraph.reasoning.near_misses import Attempt, attempt
from loregraph.reasoning.rules import AXIOM, Atom, Rule, is_builtin, runnable
from loregraph.reasoning.selection import RuleIndex
from loregraph.reasoning.syntax import write_rule
from loregraph.results import Named
from loregraph.results.proofs import Explanation, Step
from loregraph.store.terms import LG, RDF, SKOS, Term, Triple, local_name, value_of

_DEEPEST = 50
_NEAREST_SHOWN = 5
_NARROWER_TRIED = 500


def explain(edition: Edition, item: str, label: str) -> Explanation:
    return _Explainer(edition, edition.find_item(item)).explain(edition.find_label(label))


class _Explainer:
    def __init__(self, edition: Edition, item: Term) -> None:
        self._item, self._model = item, edition.classifier.model
        rules = self._model.rules_and_axioms
        self._asserted = Asserted(edition.snapshot.store, edition.state, self._model)
        self._prover = self._asserted.prover(edition.once("program", lambda: Program(rules)))
        self._every_rule = edition.once("every rule", lambda: RuleIndex(list(map(runnable, rules))))
        self._facts = FactOrigins(edition, self._asserted, item)
        self._shown: set[Triple] = set()

    def explain(self, label: Term) -> Explanation:
        fact, world = (self._item, LG.isClassified, label), self._prover.with_vetoes
        item_name, label_name = self._facts.name(self._item), self._facts.name(label)
        if holds := any(world.solve(fact)):
            summary, steps = f"{item_name} is classified as {label_name}.", [self._proof(fact, world)]
        else:
            cause, steps = self._obstacles(label)
            summary = f"{item_name} is not classified as {label_name}: {cause}."
        item = Named(value_of(self._item), item_name.removeprefix("“").removesuffix("”"))
        return Explanation(item, Named(value_of(label), label_name), holds, summary, steps)

    def _proof(self, fact: Triple, world: Chainer, depth: int = 0) -> Step:
        if fact[1] == LG.vetoed:
            world = self._prover.without_vetoes
        atom, derivation = (fact[1], fact[0], fact[2]), world.derivations.get(fact)
        if derivation is None:
            return self._facts.asserted(fact)
        if fact in self._shown or depth > _DEEPEST:
            return self._facts.step(atom, True, "omitted", "as above" if fact in self._shown else "by a longer chain")
        self._shown.add(fact)
        step = _by_rule(self._facts.step(atom, True, "rule", f"by {_title(derivation.rule)}"), derivation.rule)
        step.steps = [self._premise(_filled(a, derivation.values), world, depth + 1) for a in derivation.rule.body]
        return step

    def _premise(self, atom: Atom, world: Chainer, depth: int) -> Step:
        if is_builtin(atom):
            return self._facts.step(atom, True, "computed")
        return self._proof((atom[1], atom[0], atom[2]), world, depth)

    def _obstacles(self, label: Term) -> tuple[str, list[Step]]:
        """The cause in a few words, and the steps that show it."""
        attempts = sorted(self._attempts(label), key=_distance)
        if withheld := self._withheld(label):
            cause = "a person retracted it" if withheld.basis == "retracted" else "it is vetoed"
            overruled = [self._tried(found, label) for found in attempts if not found.missing and found.rule.enabled]
            return cause, [withheld, *overruled[:_NEAREST_SHOWN]]
        narrower = self._narrower(label)
        would_hold = self._prover.without_vetoes.solve
        cut_off = [
            step
            for below in narrower
            if (step := self._withheld(below))
            and (step.basis == "retracted" or any(would_hold((self._item, LG.isClassified, below))))
        ]
        near = [(found, label) for found in attempts]
        near += [(found, below) for below in narrower for found in self._attempts(below) if _has_begun(found)]
        near.sort(key=lambda pair: _distance(pair[0]))
        steps = cut_off + self._weighed(label) + [self._tried(*pair) for pair in near[:_NEAREST_SHOWN]]
        if any(step.basis == "disabled" for step in steps):
            return "a rule that would give it is disabled", steps
        if cut_off:
            return "a narrower label is withheld", steps
        return "no rule's conditions are all met" if steps else "no rule leads to it, and nobody gave it", steps

    def _withheld(self, label: Term) -> Step | None:
        atom = (LG.isClassified, self._item, label)
        if (self._item, LG.isClassified, label) in self._asserted.retracted:
            return self._facts.missing(atom)
        if not self._prover.is_vetoed(self._item, label):
            return None
        step = self._facts.step(atom, False, "vetoed", "a veto withholds it")
        step.steps = [self._proof((self._item, LG.vetoed, label), self._prover.without_vetoes)]
        return step

    def _weighed(self, label: Term) -> list[Step]:
        fact = (self._item, LG.suggested, label)
        if label in self._model.muted and any(self._asserted.match(fact)):
            step = self._facts.step((LG.isClassified, *fact[::2]), False, "disabled", "its weighted rule is disabled")
            step.steps = [self._facts.asserted(fact)]
            return [step]
        step = self._facts.missing((LG.suggested, self._item, label))
        return [step] if step.reason and not any(self._asserted.match(fact)) else []

    def _attempts(self, label: Term) -> Iterator[Attempt]:
        """Standing rules, which any label has, count only if they are met, or ask for a topic."""
        fact, is_topic = (self._item, LG.isClassified, label), label in self._model.labels.topics
        for rule, head in self._every_rule.concluding(LG.isClassified, label):
            if found := attempt(rule, head, fact, self._prover.solve):
                asks_for_topic = is_topic and [atom[0] for atom in found.missing] == [LG.inTopic]
                if rule.kind != LG.StandingRule or not found.missing or asks_for_topic:
                    yield found

    def _narrower(self, label: Term) -> list[Term]:
        """The nearest first."""
        found = [label]
        for above in found:
            if len(found) < _NARROWER_TRIED:
                found += sorted({fact[0] for fact in self._prover.solve((None, SKOS.broader, above))} - set(found))
        return found[1:_NARROWER_TRIED]

    def _tried(self, found: Attempt, label: Term) -> Step:
        rule, world = found.rule, self._prover.with_vetoes
        is_disabled = not rule.enabled and not found.missing
        statement = f"{self._facts.name(label)} by {_title(rule)}{'' if rule.enabled else ', which is disabled'}"
        reason = f"conditions met: {found.met} of {len(rule.body)}"
        step = _by_rule(Step(statement, False, "disabled" if is_disabled else "rule", reason), rule)
        for atom in rule.body:
            filled = _filled(atom, found.values)
            step.steps.append(self._facts.missing(filled) if atom in found.missing else self._premise(filled, world, 1))
        return step


def _distance(found: Attempt) -> tuple[bool, int, int, float, Term]:
    rule = found.rule
    return not _has_begun(found), len(found.missing), -found.met, -(rule.confidence or 1), rule.iri


def _has_begun(found: Attempt) -> bool:
    """Whether it meets a condition that not every item does."""
    met = (atom for atom in found.rule.body if atom not in found.missing)
    return not found.missing or any(atom[::2] != (RDF.type, LG.Item) for atom in met)


def _filled(atom: Atom, values: Values) -> Atom:
    return tuple(values.get(argument, argument) for argument in atom)


def _title(rule: Rule) -> str:
    if rule.kind == AXIOM:
        return f"the axiom {rule.name}"
    return f"the {rule.kind_name} rule {rule.title if rule.name else local_name(rule.iri)}"


def _by_rule(step: Step, rule: Rule) -> Step:
    step.rule, step.swrl = value_of(rule.iri), write_rule(rule.body, rule.head)
    return step
