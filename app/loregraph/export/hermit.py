"""A second opinion on the classifications, from the reasoner that Protégé ships."""

import io
import shutil

import owlready2

from loregraph.errors import LoregraphError
from loregraph.export.baseline import OwlOptions
from loregraph.export.owl import ONTOLOGY, Document
from loregraph.reasoning.labels import Labels
from loregraph.reasoning.rules import is_builtin
from loregraph.reasoning.syntax import short_name
from loregraph.results import Verification
from loregraph.store import graphs
from loregraph.store.database import State
from loregraph.store.terms import LG, Term, value_of


def verify(state: State, branch: Term | None = None, sample: int | None = None) -> Verification:
    """What people vetoed or removed is no difference: OWL cannot say that a conclusion is withheld."""
    document = Document(state, OwlOptions(False, branch, sample))
    _check_that_hermit_can_run(document)
    world = owlready2.World()
    try:
        with world.get_ontology(value_of(ONTOLOGY)).load(fileobj=io.BytesIO(document.rdf_xml())):
            owlready2.sync_reasoner_hermit(world, infer_property_values=True, debug=0)
    except owlready2.OwlReadyInconsistentOntologyError:
        return Verification(False, 0, [], [])
    except owlready2.OwlReadyJavaError as error:
        raise LoregraphError(f"HermiT failed. {' '.join(str(error).split())[:300]}") from None

    def derived(predicate: Term) -> set[tuple[Term, Term]]:
        return {(f"<{item.iri}>", f"<{label.iri}>") for item, label in world[value_of(predicate)].get_relations()}

    part, labels = document.part, Labels.read(document.part.triples)
    ours = {(s, o) for s, p, o in part.triples if p == LG.isClassified and part.decides(o)}
    theirs = {pair for pair in derived(LG.isClassified) if part.decides(pair[1])}
    withheld = theirs & (derived(LG.vetoed) | {(s, o) for s, p, o in graphs.retractions(state) if p == LG.isClassified})
    withheld |= {(item, above) for item, label in withheld for above in labels.ancestors(label)}
    return Verification(True, len(ours & theirs), _listed(ours - theirs), _listed(theirs - ours - withheld))


def _check_that_hermit_can_run(document: Document) -> None:
    obstacles = {
        "HermiT cannot use SWRL built-ins": [rule for rule in document.rules if any(map(is_builtin, rule.body))],
        "OWL's rules cannot read annotations": [rule for rule in document.unsayable if rule.enabled],
    }
    for cause, rules in obstacles.items():
        if rules:
            names = ", ".join(map(short_name, rules))
            raise LoregraphError(f"{cause}, as these rules do: {names}. Disable them to verify the rest.")
    if not shutil.which(owlready2.JAVA_EXE):
        raise LoregraphError("HermiT needs Java, and there is no `java` on the PATH.")


def _listed(pairs: set[tuple[Term, Term]]) -> list[tuple[str, str]]:
    return sorted((value_of(item), value_of(label)) for item, label in pairs)
