"""Merges the terms that mean one thing into one label."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator

from loregraph.taxonomy.collection import Collection
from loregraph.taxonomy.scheme import Label
from loregraph.text.lexical_kinds import Category
from loregraph.text.wordnet import wordnet
from loregraph.text.words import analyse_word

_ALIKE_AS_ACRONYM = 0.3
_ALIKE_AS_SYNONYM = 0.5
"""The least cosines between two terms' documents. Words that share one sense often have others."""
_ONE_BEARER = 0.8
_SHARED_FRAMES = 2
_CLIPPED = 3


def merge_synonyms(collection: Collection, terms: Iterable[int], former_ids: Container[str]) -> list[Label]:
    """A label for each of the terms, shared with its synonyms. One that was a label before keeps its id."""
    wanted = dict.fromkeys(terms)
    groups: dict[int, list[int]] = {term: [term] for term in collection.term_ids}

    def join(pairs: Iterable[tuple[int, int]]) -> None:
        for one, other in pairs:
            both = groups[one] + groups[other]
            if groups[one] is not groups[other] and sum(collection.term_ids[term] in former_ids for term in both) < 2:
                groups.update(dict.fromkeys(both, both))

    join(_variants(collection))
    join(_shared_senses(collection, wanted))
    join(_interchangeable(collection, wanted))
    join(_short_names(collection, wanted))
    join(_phrases_with_synonyms(collection, wanted, groups))
    merged = {min(groups[term]): groups[term] for term in wanted}
    long_forms = dict(collection.vocabulary.long_forms)
    return [_label(collection, group, former_ids, long_forms) for _, group in sorted(merged.items())]


def _likeness(collection: Collection, one: int, other: int) -> float:
    return float(collection.term_points[one] @ collection.term_points[other])


def _is_acronym(name: str) -> bool:
    return " " not in name and sum(letter.isupper() or letter.isdigit() for letter in name) > max(
        1, len(name) / 2 - 0.5
    )


def _variants(collection: Collection) -> Iterator[tuple[int, int]]:
    for one, other in collection.vocabulary.variants:
        if not _is_acronym(collection.vocabulary.names[one]) or _likeness(collection, one, other) >= _ALIKE_AS_ACRONYM:
            yield one, other


def _shared_senses(collection: Collection, wanted: Iterable[int]) -> Iterator[tuple[int, int]]:
    senses = collection.senses
    for term in wanted:
        sense = senses.sense(term)
        for other in senses.terms_of(sense) if sense else ():
            if other != term and other in collection.term_ids and senses.sense(other) == sense:
                meanings = [senses.candidates(at) for at in (term, other)]
                is_plain = all(len(found) == 1 for found in meanings)
                leeway = 1 if collection.vocabulary.vouched[[term, other]].all() else 3
                is_usual = all(found[0].offset == sense or len(found) <= leeway for found in meanings)
                is_alike = is_plain or (is_usual and _likeness(collection, term, other) >= _ALIKE_AS_SYNONYM)
                if is_alike and not collection.are_contrasted(term, other):
                    yield term, other


def _interchangeable(collection: Collection, wanted: dict[int, None]) -> Iterator[tuple[int, int]]:
    """Words that take each other's place in phrases, and share a sense or are clipped: "mod" and "moderator"."""
    keys, names, senses = collection.vocabulary.keys, collection.vocabulary.names, collection.senses
    frames = defaultdict(set)
    for key in keys:
        words = key.split()
        for at, word in enumerate(words if len(words) > 1 else ()):
            frames[word].add((*words[:at], "", *words[at + 1 :]))
    common = [term for term in wanted if len(frames.get(keys[term], ())) >= _SHARED_FRAMES and names[term].islower()]
    for term in common:
        others = {other for sense in senses.candidates(term)[:2] for other in senses.terms_of(sense.offset)}
        others = {other for other in others if len(senses.candidates(other)) <= 2 >= len(senses.candidates(term))}
        if len(keys[term]) == _CLIPPED and not wordnet().uses(keys[term]) and collection.is_english:
            others.update(other for other in common if keys[other].startswith(keys[term]) and len(keys[other]) > 6)
        shared = {other: len(frames[keys[term]] & frames[keys[other]]) for other in sorted(others - {term})}
        best = max(shared, key=shared.__getitem__, default=None)
        if (
            best in wanted
            and best is not None
            and shared[best] >= _SHARED_FRAMES
            and not collection.are_contrasted(term, best)
        ):
            yield term, best


def _short_names(collection: Collection, wanted: Iterable[int]) -> Iterator[tuple[int, int]]:
    """ "Freud" is Sigmund Freud, unless the texts have other Freuds."""
    names, uses = collection.vocabulary.names, collection.uses
    bearers = defaultdict(list)
    for term, name in enumerate(names):
        words = name.split()
        if len(words) > 1 and all(map(str.istitle, words)) and not wordnet().is_adjective(words[0].lower()):
            bearers[words[-1]].append(term)
    for surname in wanted:
        if (full := bearers.get(names[surname])) and collection.is_english and not _is_common_noun(names[surname]):
            usual = max(full, key=uses.__getitem__)
            is_alone = uses[usual] >= _ONE_BEARER * uses[full].sum() and _likeness(collection, surname, usual) > 0.7
            if is_alone and usual in collection.term_ids and _may_be_a_person(collection, usual):
                yield surname, usual


def _is_common_noun(name: str) -> bool:
    return any(name.lower() in wordnet().synset(sense.offset).words and sense.uses for sense in wordnet().senses(name))


def _may_be_a_person(collection: Collection, term: int) -> bool:
    if sense := collection.senses.sense(term):
        return wordnet().synset(sense).lexicographer_file == Category.PERSON
    return not _is_common_noun(collection.vocabulary.names[term].split()[0])


def _phrases_with_synonyms(
    collection: Collection, wanted: Iterable[int], groups: dict[int, list[int]]
) -> list[tuple[int, int]]:
    """ "Bike shop" is "bicycle shop"."""
    keys, term_of = collection.vocabulary.keys, collection.term_of_key
    found = []
    for term in wanted:
        words = keys[term].split()
        for at, word in enumerate(words if len(words) > 1 else ()):
            for synonym in groups.get(term_of.get(word, -1), ()):
                other = term_of.get(" ".join([*words[:at], keys[synonym], *words[at + 1 :]]))
                found += [(term, other)] if other is not None and other in groups else []
    return found


def _label(collection: Collection, group: list[int], former_ids: Container[str], long_forms: dict[int, str]) -> Label:
    vocabulary, senses = collection.vocabulary, collection.senses
    names = vocabulary.names
    by_fitness = sorted(group, key=lambda term: (-_fitness(collection, term, group), term))
    own = next((term for term in by_fitness if collection.term_ids[term] in former_ids), by_fitness[0])
    written = [names[term] for term in by_fitness]
    spelled_out = [long_forms[term] for term in group if term in long_forms]
    written = written + spelled_out if senses.sense(own) or len(group) > 1 else spelled_out + written
    name, *others = dict.fromkeys(written + [vocabulary.headings[term] for term in by_fitness])
    meanings = Counter(sense.offset for term in group for sense in senses.candidates(term))
    shared = [sense for sense, count in meanings.items() if count > 1]
    chosen = (senses.sense(term) for term in by_fitness if term == by_fitness[0] or len(names[term]) > _CLIPPED)
    return Label(
        collection.term_ids[own],
        name,
        terms=[own, *(term for term in by_fitness if term != own)],
        synonyms=[other for other in others if other.casefold() != name.casefold()],
        sense=shared[0] if len(shared) == 1 else next(filter(None, chosen), None),
    )


def _fitness(collection: Collection, term: int, synonyms: list[int]) -> float:
    """As a name. A subject index spells out acronyms and people's names, short of "deoxyribonucleic acid"."""
    vocabulary, uses = collection.vocabulary, float(collection.uses[term])
    name, is_known = vocabulary.names[term], bool(collection.senses.candidates(term))
    if _is_acronym(name):
        return uses * (0.5 if is_known else 0.001)
    if name.istitle() and " " in name:
        return 100 * uses
    if len(name) <= _CLIPPED and any(vocabulary.names[other][:-1].startswith(name) for other in synonyms):
        return 0.05 * uses
    words = (word for word in vocabulary.keys[term].split() if not wordnet().is_adjective(word))
    is_strange = any(analyse_word(word, vocabulary.language).is_strange for word in words)
    return uses * (5 if is_known else 0.05 if is_strange else 1)
