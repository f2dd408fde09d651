"""The Java programs that check our OWL: HermiT, which owlready2 ships, and the OWL API that Protégé parses with."""

import shutil
import subprocess
from pathlib import Path

import owlready2

from support import require

JARS = Path("/usr/share/java")
IS_CLASSIFIED = "https://w3id.org/loregraph/ontology#isClassified"


def require_java():
    require(shutil.which("java"), "HermiT needs Java")


def classified_by_hermit(owl_file):
    require_java()
    world = owlready2.World()
    ontology = world.get_ontology(owl_file.as_uri()).load()
    with ontology:
        owlready2.sync_reasoner_hermit(world, infer_property_values=True, debug=0)
    return {(item.iri, label.iri) for item, label in world[IS_CLASSIFIED].get_relations()}


def read_by_owl_api(owl_file):
    """What tests/OwlReport.java prints: lines of a name and a value."""
    require(shutil.which("javac") and (JARS / "owlapi-api.jar").exists(), "needs a JDK and Debian's libowlapi-java")
    names = ("owlapi-[aipt]*[a-z]", "guava", "caffeine", "slf4j-api", "slf4j-nop", "hppcrt", "commons-rdf-api")
    names += ("atinject-jsr330-api", "commons-io", "xz", "jsr305")
    class_path = ":".join(str(jar) for name in names for jar in JARS.glob(f"{name}.jar"))
    command = ["java", "-cp", class_path, Path(__file__).with_name("OwlReport.java"), owl_file]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr[:3000]
    report = {"violation": [], "unparsed": []}
    for name, _, value in (line.partition(" ") for line in done.stdout.splitlines()):
        report.setdefault(name, []).append(value)
    return report
