"""RDF terms as the strings that N-Triples spells them with.

A term is `<iri>` or `"text"`, `"text"@en`, `"1"^^<datatype>`, in canonical form, so equal terms are equal
strings. Millions of them can then be hashed, joined and stored with no object in between.
"""

import json
import re
from collections.abc import Iterable
from hashlib import blake2b
from urllib.parse import quote

import pyoxigraph

Term = str
Triple = tuple[Term, Term, Term]


class Namespace:
    """`SKOS.broader` and `SKOS["broader"]` are the term `<…#broader>`."""

    def __init__(self, base: str) -> None:
        self.base = base

    def __getitem__(self, name: str) -> Term:
        return f"<{self.base}{name}>"

    def __getattr__(self, name: str) -> Term:
        if name.startswith("__"):
            raise AttributeError(name)
        term = self.__dict__[name] = self[name]
        return term

    def holds(self, term: Term) -> bool:
        return term.startswith(self.base, 1) and is_iri(term)


ID = Namespace("https://w3id.org/loregraph/id/")
GENID = Namespace("https://w3id.org/.well-known/genid/")
LG = Namespace("https://w3id.org/loregraph/ontology#")
DCT = Namespace("http://purl.org/dc/terms/")
OWL = Namespace("http://www.w3.org/2002/07/owl#")
PROV = Namespace("http://www.w3.org/ns/prov#")
RDF = Namespace("http://www.w3.org/1999/02/22-rdf-syntax-ns#")
RDFS = Namespace("http://www.w3.org/2000/01/rdf-schema#")
SCHEMA = Namespace("https://schema.org/")
SKOS = Namespace("http://www.w3.org/2004/02/skos/core#")
SKOSXL = Namespace("http://www.w3.org/2008/05/skos-xl#")
SWRL = Namespace("http://www.w3.org/2003/11/swrl#")
SWRLA = Namespace("http://swrl.stanford.edu/ontologies/3.3/swrla.owl#")
SWRLB = Namespace("http://www.w3.org/2003/11/swrlb#")
WORDNET = Namespace("http://wordnet-rdf.princeton.edu/wn30/")
XSD = Namespace("http://www.w3.org/2001/XMLSchema#")

ITEM_PREFIX = f"<{ID.base}item/"
PERSON_PREFIX = f"<{ID.base}person/"
LEARNED_LABEL_PREFIXES = tuple(f"<{ID.base}{kind}/" for kind in ("term", "topic", "group"))

PREFIXES = {
    "lg": LG.base,
    "dct": DCT.base,
    "owl": OWL.base,
    "prov": PROV.base,
    "rdf": RDF.base,
    "rdfs": RDFS.base,
    "schema": SCHEMA.base,
    "skos": SKOS.base,
    "swrl": SWRL.base,
    "swrla": SWRLA.base,
    "swrlb": SWRLB.base,
    "wn": WORDNET.base,
    "xsd": XSD.base,
    **{kind: f"{ID.base}{kind}/" for kind in ("term", "word", "topic", "group", "subject", "rule", "scheme")},
}

_NOT_IN_SLUG = re.compile(r"[\W_]+")


def iri(address: str) -> Term:
    """Raises ValueError unless the address is an absolute IRI."""
    return str(pyoxigraph.NamedNode(address))


def mint(*path: str) -> Term:
    """An IRI of the library's own, from any strings."""
    return ID["/".join(quote(segment, safe="") for segment in path)]


def slug(name: str) -> str:
    return _NOT_IN_SLUG.sub("-", name.casefold()).strip("-")


def digest(*parts: str) -> str:
    return blake2b("\0".join(parts).encode(), digest_size=12).hexdigest()


def literal(text: str, language: str | None = None) -> Term:
    """Raises ValueError for a malformed language tag."""
    return str(pyoxigraph.Literal(text, language=language or None))


def number(value: float) -> Term:
    if isinstance(value, int):
        return f'"{value}"^^{XSD.integer}'
    digits = f"{value:.4f}".rstrip("0").rstrip(".")
    return f'"{digits}"^^{XSD.decimal}'


def is_iri(term: Term) -> bool:
    return term[0] == "<"


def value_of(term: Term) -> str:
    """An IRI's address, or a literal's text."""
    if is_iri(term):
        return term[1:-1]
    quoted = term[: term.rindex('"') + 1]
    # Canonical N-Triples escapes are a subset of JSON's.
    return json.loads(quoted, strict=False) if "\\" in quoted else quoted[1:-1]


def language_of(term: Term) -> str:
    suffix = term[term.rfind('"') + 1 :]
    return suffix[1:] if suffix.startswith("@") else ""


def datatype_of(term: Term) -> Term | None:
    suffix = term[term.rfind('"') + 1 :]
    return suffix[2:] if suffix.startswith("^^") else None


def local_name(term: Term) -> str:
    return re.split("[/#:]", term[1:-1].rstrip("/#"))[-1]


def to_ntriples(triples: Iterable[Triple]) -> str:
    return "".join([f"{s} {p} {o} .\n" for s, p, o in triples])


def from_ntriples(text: str) -> list[Triple]:
    """Reads canonical N-Triples only, such as `to_ntriples` writes."""
    return [tuple(line.split(" ", 2)) for line in text.split(" .\n")[:-1]]  # type: ignore[misc]
