"""Flattens an XML record into fields: LOM, Dublin Core, or any other by its paths."""

import re
from collections import defaultdict
from functools import lru_cache

from loregraph.ingest.decoding import Element
from loregraph.ingest.records.describing import Fields, is_web_address

DUBLIN_CORE_HOLDERS = ("dc", "dublin_core", "dim")
_DUBLIN_CORE = re.compile(r"\{https?://purl\.org/(?:dc/(?:elements|terms)|metadata/dublin_core)", re.IGNORECASE)
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_LOM_STRINGS = ("string", "langstring")
_LOM_WRAPPERS = (*_LOM_STRINGS, "value", "datetime", "vcard")
_LOM_SPELLINGS = {"centity": "entity", "catalogentry": "identifier", "keywords": "keyword"}
_LOM_QUALIFIERS = {"contribute": "role", "classification": "purpose"}
_VCARD_KEYS = "BEGIN|END|VERSION|FN|N|ORG|EMAIL|TEL|ADR|URL|UID|TITLE|ROLE|NOTE|NICKNAME|LABEL|PRODID|REV|X-[A-Z-]+"
# Many producers put a whole vCard on one line.
_VCARD_KEY = re.compile(rf"(?:^[ \t]*((?i:[a-z-]+))|(?<=\s)({_VCARD_KEYS}))(?:;[^:\s]*)?:", re.MULTILINE)


def name_of(element: Element) -> str:
    """In lower case, without a namespace."""
    return _local(element.tag)


@lru_cache(maxsize=4096)
def _local(tag: object) -> str:
    return tag.rpartition("}")[2].rpartition(":")[2].lower() if isinstance(tag, str) else ""


def is_dublin_core(element: Element) -> bool:
    return _is_dublin_core_tag(element.tag)


@lru_cache(maxsize=4096)
def _is_dublin_core_tag(tag: object) -> bool:
    is_term = isinstance(tag, str) and bool(_DUBLIN_CORE.match(tag)) and _local(tag) not in DUBLIN_CORE_HOLDERS
    return is_term or _local(tag) == "dc-metadata"


def text_of(element: Element) -> str:
    return str("".join(element.itertext()) if len(element) else element.text or "").strip()


def children(element: Element, name: str) -> list[Element]:
    return [child for child in element if _local(child.tag) == name]


def dublin_core_fields(record: Element) -> Fields:
    fields: Fields = defaultdict(list)
    for child in record:
        name, attributes = _local(child.tag), child.attrib
        if name in ("dcvalue", "field"):  # DSpace's own forms
            qualifier = attributes.get("qualifier", "none").lower()
            name = attributes.get("element", "").lower() + ("" if qualifier == "none" else f".{qualifier}")
        elif name == "meta" and attributes.get("property", "").startswith("dcterms:") and "refines" not in attributes:
            name = _local(attributes["property"])
        elif name == "dc-metadata":
            fields.update(dublin_core_fields(child))
            continue
        elif not is_dublin_core(child) and name_of(record) not in DUBLIN_CORE_HOLDERS:
            continue
        stated = {_local(key): value for key, value in attributes.items()} if attributes else {}
        if name == "date" and stated.get("event"):
            name = f"date.{stated['event'].lower()}"
        text = text_of(child) or stated.get("resource", "")
        fields[name] += text.split(";") if name == "subject" and "://" not in text else [text]
    return fields


def path_fields(record: Element) -> Fields:
    """Such as "book/title", "book/@id" and, for each attribute of an element with text, "date[type=issued]"."""
    fields: Fields = defaultdict(list)

    def visit(element: Element, path: str) -> None:
        for key, value in element.attrib.items():
            fields[f"{path}/@{_local(key)}".lstrip("/")].append(value)
            fields[f"{path}[{_local(key)}={value.lower()}]"].append(text_of(element))
        fields[path].append(text_of(element))
        for child in element:
            visit(child, f"{path}/{name_of(child)}".lstrip("/"))

    visit(record, "")
    return fields


def lom_fields(record: Element) -> Fields:
    """Paths such as "general/title" and "lifecycle/contribute[author]/entity", the same for IEEE LOM and IMS MD."""
    fields: Fields = defaultdict(list)
    languages = [text_of(stated) for general in children(record, "general") for stated in children(general, "language")]
    language = languages[0][:2].lower() if languages else ""

    def visit(element: Element, above: str) -> None:
        name = _LOM_SPELLINGS.get(name_of(element), name_of(element))
        paths = [above + name]
        if name in _LOM_QUALIFIERS:
            for qualifier in children(element, _LOM_QUALIFIERS[name]):
                paths[:0] = [f"{above}{name}[{value.lower()}]" for value in _lom_values(qualifier, language)[:1]]
        values = _deepest_taxon(element, language) if name == "taxonpath" else _lom_values(element, language)
        if name == "entity":
            values = list(map(_name_in_vcard, values))
        fields[paths[0]] += values
        for child in element:
            if name_of(child) not in _LOM_WRAPPERS:
                visit(child, f"{paths[0]}/")

    for category in record:
        visit(category, "")
    return fields


def _lom_values(element: Element, language: str) -> list[str]:
    """Those in the record's own language first."""
    wrappers = [child for child in element if name_of(child) in _LOM_WRAPPERS]
    if not wrappers:
        return list(filter(None, [(element.text or "").strip()]))
    wrappers.sort(key=lambda child: (child.get("language") or child.get(_XML_LANG) or "")[:2].lower() != language)
    values = ([text_of(c)] if name_of(c) in _LOM_STRINGS else _lom_values(c, language) for c in wrappers)
    return [text for texts in values for text in texts if text]


def _deepest_taxon(path: Element, language: str) -> list[str]:
    """Its address, else its name, else its id. IEEE LOM lists the taxa of a path, and IMS MD nests them."""
    for taxon in reversed([element for element in path.iter() if name_of(element) == "taxon"]):
        ids = list(filter(None, map(text_of, children(taxon, "id"))))
        names = [name for entry in children(taxon, "entry") for name in _lom_values(entry, language)]
        if found := [*filter(is_web_address, ids), *names, *ids]:
            return found[:1]
    return []


def _name_in_vcard(card: str) -> str:
    if not card.upper().startswith("BEGIN:"):
        return card
    _, *parts = _VCARD_KEY.split(card.replace("\\n", "\n"))
    stated: dict[str, list[str]] = {}
    for at_start, inside, value in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        pieces = re.split(r"(?<!\\);", value.strip().replace("\n ", ""))
        stated.setdefault((at_start or inside).upper(), [re.sub(r"\\(.)", r"\1", piece).strip() for piece in pieces])
    names = (stated.get("FN", []), stated.get("N", [])[1::-1], stated.get("ORG", [])[:1])
    return next(filter(None, (" ".join(name).strip() for name in names)), "")
