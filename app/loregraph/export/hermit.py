"""A second opinion on the classifications, from the reasoner that Protégé ships."""

import io
import shutil

import owlready2

from loregraph.errors import LoregraphError
from loregraph.export.owl import ONTOLOGY, owl_document
from loregraph.results import Verification
from loregraph.store import graphs
from loregraph.store.database import State
from loregraph.store.terms import LG, value_of


def verify(state: State) -> Verification:
    if not shutil.which(owlready2.JAVA_EXE):
        raise LoregraphError("HermiT needs Java, and there is no `java` on the PATH.")
    world = owlready2.World()
    document = io.BytesIO(b"".join(owl_document(state, inferences=False)))
    try:
        with world.get_ontology(value_of(ONTOLOGY)).load(fileobj=document):
            owlready2.sync_reasoner_hermit(world, infer_property_values=True, debug=0)
    except owlready2.OwlReadyInconsistentOntologyError:
        return Verification(False, 0, [], [])
    except owlready2.OwlReadyJavaError as error:
        raise LoregraphError(f"HermiT failed. {' '.join(str(error).split())[:300]}") from None
    theirs = {(item.iri, label.iri) for item, label in world[value_of(LG.isClassified)].get_relations()}
    ours = {(value_of(s), value_of(o)) for s, p, o in graphs.default_graph(state) if p == LG.isClassified}
    return Verification(True, len(ours & theirs), sorted(ours - theirs), sorted(theirs - ours))
