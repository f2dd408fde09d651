"""What one build of the taxonomy leaves for the next."""

from dataclasses import dataclass

from scipy.sparse import csr_array

from loregraph.taxonomy.scheme import Scheme
from loregraph.text.tokens import Array


@dataclass
class Learned:
    """What the learner proposes, before people's decisions are applied."""

    scheme: Scheme
    weights: csr_array
    """The scheme's leaves by terms."""
    typical: Array
    """For each leaf, the median cosine of its documents."""
    fingerprints: Array
    """Of the documents, in ascending order."""
    seeds: Array
    """For each of those, the leaf that was learned from it, or -1."""
    settings: str
