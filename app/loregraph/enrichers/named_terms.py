"""The terms that people's names for labels spell."""

from loregraph.enrichers.terms import TermsModel, term_iri
from loregraph.store.terms import Term
from loregraph.text.tokens import Document, tokenise


def index_term(terms: TermsModel, name: str) -> int | None:
    tokens = tokenise([Document(name, "", terms.language)], terms.language)
    mentions = terms.mentions(tokens)
    whole = mentions.phrases[mentions.lengths == tokens.starts[1] - 1].tolist()
    return next((term for term in sorted(whole) if terms.indexed[term]), None)


def phrase_iri(phrase: str, language: str, kind: str = "word") -> Term:
    """An item has a `word` wherever it occurs, but a `term` only if it uses it more than in passing."""
    tokens = tokenise([Document(phrase, "", language)], language)
    return term_iri(" ".join(tokens.words[form].key for form in tokens.form_ids[: tokens.starts[1] - 1]), kind)
