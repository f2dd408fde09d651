"""The named queries in queries/*.rq, and their parameters.

A file starts with comment lines: what it answers, then `# $name (type) [= default]` for each parameter.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from loregraph.errors import UsageError
from loregraph.knowledge import knowledge_path
from loregraph.store.terms import Term, iri, literal

_PARAMETER = re.compile(r"# \$(\w+) \((text|iri|number)\)(?: = (.*))?")


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    default: str | None

    def term(self, value: object) -> Term:
        """Whatever a value holds, it stays one term of the query."""
        try:
            if self.type == "number":
                return str(abs(int(str(value))))
            return iri(str(value)) if self.type == "iri" else literal(str(value))
        except ValueError:
            wanted = {"number": "a whole number", "iri": "an IRI", "text": "text"}[self.type]
            raise UsageError(f"The parameter {self.name} must be {wanted}, not {value!r}.") from None


@dataclass(frozen=True)
class NamedQuery:
    name: str
    description: str
    parameters: dict[str, Parameter]
    text: str

    def bound(self, values: Mapping[str, object]) -> str:
        if unknown := sorted(values.keys() - self.parameters.keys()):
            known = ", ".join(self.parameters) or "none"
            raise UsageError(f"The query {self.name} has no parameter {unknown[0]}. It has: {known}.")
        terms = {}
        for name, parameter in self.parameters.items():
            if (value := values.get(name, parameter.default)) is None:
                raise UsageError(f"The query {self.name} needs the parameter {name}.")
            terms[name] = parameter.term(value)
        return re.sub(r"\$(\w+)", lambda use: terms[use[1]], self.text)


@cache
def named_queries() -> dict[str, NamedQuery]:
    """Those in subfolders, such as "browser/items-of-label", are the code's own."""
    folder, queries = knowledge_path("queries"), {}
    for path in sorted(folder.rglob("*.rq")):
        lines = path.read_text("utf-8").splitlines()
        declared = [found for line in lines if (found := _PARAMETER.fullmatch(line))]
        parameters = {found[1]: Parameter(*found.groups()) for found in declared}
        name = path.relative_to(folder).with_suffix("").as_posix()
        text = "\n".join(line for line in lines if not line.startswith("#"))
        queries[name] = NamedQuery(name, lines[0].removeprefix("# "), parameters, text)
    return queries
