"""Pellet, which owlready2 ships, as a second opinion. The benchmark uses it too."""

import io
import os
import re
import shutil
import subprocess
from pathlib import Path
from unittest.mock import patch

import owlready2

from loregraph.store.terms import RDF, literal, number

LEAST_JAVA = 25
NO_JAVA = f"Pellet needs Java {LEAST_JAVA}: run .ci/install-java, or set PELLET_JAVA"


def find_java():
    """None if there is none that is new enough."""
    installed = Path(__file__).parents[2] / ".tools/java/bin/java"
    java = shutil.which(os.environ.get("PELLET_JAVA") or (installed if installed.exists() else "java"))
    banner = subprocess.run([java, "-version"], capture_output=True, text=True, check=False).stderr if java else ""
    version = re.search(r'version "(\d+)', banner)
    return java if version and int(version[1]) >= LEAST_JAVA else None


def entailed(ntriples, java):
    """The classes and the property values of the named individuals."""
    world = owlready2.World()
    ontology = world.get_ontology("http://example.org/checked").load(
        fileobj=io.BytesIO(ntriples.encode()), format="ntriples"
    )
    with ontology, patch.object(owlready2, "JAVA_EXE", str(java)):
        owlready2.sync_reasoner_pellet(world, infer_property_values=True, infer_data_property_values=True, debug=0)
    found = set()
    for class_ in world.classes():
        found |= {(f"<{thing.iri}>", RDF.type, f"<{class_.iri}>") for thing in class_.instances(world=world)}
    for property_ in (*world.object_properties(), *world.data_properties()):
        found |= {(f"<{s.iri}>", f"<{property_.iri}>", _term(o)) for s, o in property_.get_relations()}
    return found


def _term(value):
    return literal(value) if isinstance(value, str) else number(value) if isinstance(value, int) else f"<{value.iri}>"
