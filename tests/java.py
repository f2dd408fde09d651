"""The Java programs that check our OWL: HermiT, which owlready2 ships, and the OWL API that Protégé parses with."""

import shutil
import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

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
    report = {"violation": [], "unparsed": []}
    for name, _, value in (line.partition(" ") for line in _run("OwlReport", owl_file).splitlines()):
        report.setdefault(name, []).append(value)
    return report


def edit_with_owl_api(owl_file, *steps):
    """Loads the file as Protégé does, and takes the steps that tests/OwlEditor.java lists."""
    _run("OwlEditor", owl_file, *(word for step in steps for word in step))


def _run(program, *arguments):
    require(shutil.which("javac") and (JARS / "owlapi-api.jar").exists(), "needs a JDK and Debian's libowlapi-java")
    return _checked("java", "-XX:TieredStopAtLevel=1", "-cp", _compiled()[1], program, *arguments)


@cache
def _compiled():
    """The folder of the classes, which lasts as long as it is held, and the class path."""
    names = ("owlapi-[aipt]*[a-z]", "guava", "caffeine", "slf4j-api", "slf4j-nop", "hppcrt", "commons-rdf-api")
    names += ("atinject-jsr330-api", "commons-io", "xz", "jsr305")
    folder = TemporaryDirectory()
    class_path = ":".join([folder.name, *(str(jar) for name in names for jar in JARS.glob(f"{name}.jar"))])
    _checked("javac", "-encoding", "UTF-8", "-cp", class_path, "-d", folder.name, *Path(__file__).parent.glob("*.java"))
    return folder, class_path


def _checked(*command):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr[:3000]
    return done.stdout
