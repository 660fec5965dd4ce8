"""Where and when the documents say what the sentences to be ordered say.

Nothing here depends on the order of documents whose dates are equal or missing.
"""

from dataclasses import dataclass

import numpy as np

from qfsum.summarizer.analysis import LOOSE, Collection
from qfsum.summarizer.arrays import Floats, Ints
from qfsum.summarizer.vectors import Vectors

_TINY = 1e-9
_SECONDS_A_YEAR = 365.2425 * 86400

SOURCES = (
    "best cosine",
    "mean cosine",
    "spread over documents",
    "place of like sentences",
    "depth of like sentences",
    "lead among like sentences",
    "date of like sentences",
    "place of close sentences",
    "depth of close sentences",
    "lead among close sentences",
    "date of close sentences",
    "place of terms",
    "depth of terms",
    "lead among terms",
    "date of terms",
    "first place of terms",
    "first date of terms",
    "last date of terms",
    "frequency of terms",
    "unknown terms",
    "date of newest term",
)
PRECEDENCE = (
    "like sentences precede",
    "close sentences precede",
    "like sentences precede, if together",
    "close sentences precede, if together",
    "like sentences are older",
    "close sentences are older",
)
TOGETHER = ("like sentences share documents", "close sentences share documents")


@dataclass(frozen=True, slots=True, eq=False)
class Sources:
    """Of n sentences. Source sentences count as like by their squared cosine, and as close by its sixth power.

    Attributes:
        features: (SOURCES, n). A date is a rank among the documents, from −1 to 1, and 0 if missing.
        precedence: (PRECEDENCE, n, n), antisymmetric.
        together: (TOGETHER, n, n), symmetric.
        year: (n,) the mean date of close sentences, in years, or 0.
        span: the years between the first document and the last.
    """

    features: Floats
    precedence: Floats
    together: Floats
    year: Floats
    span: float


def find_sources(collection: Collection, vectors: Vectors, terms: Ints, column: Ints, own: Floats) -> Sources:
    """`own` (n, K + 1) holds the sentences' weights for `terms` (K,); `column` (V,) is K for any other term."""
    size = len(own)
    count = np.count_nonzero(collection.document != LOOSE)
    if not count:
        features, precedence = np.zeros((len(SOURCES), size)), np.zeros((len(PRECEDENCE), size, size))
        return Sources(features, precedence, np.zeros((len(TOGETHER), size, size)), np.zeros(size), 0.0)
    lengths = np.bincount(collection.document[:count])
    present = lengths.nonzero()[0]
    lengths = lengths[present]
    starts = lengths.cumsum() - lengths
    dates = [collection.documents[index].date for index in present.tolist()]
    years = np.array([1970 + date.timestamp() / _SECONDS_A_YEAR for date in dates if date])
    # The dated documents come first, in order. `older` and `not_newer` bound each one's run of equal dates.
    older, not_newer = years.searchsorted(years), years.searchsorted(years, "right")
    rank = np.zeros(len(dates))
    rank[: len(years)] = (older + not_newer) / max(len(years), 1) - 1
    depth = np.arange(count) - starts.repeat(lengths)
    traits = np.array(
        [(depth + 0.5) / lengths.repeat(lengths) - 0.5, np.log1p(depth) - 2, depth == 0, rank.repeat(lengths)],
        np.float32,
    )

    dense = np.zeros((len(column), size))
    dense[terms] = own[:, :-1].T
    cosines = np.ascontiguousarray((vectors.unit @ dense)[:count].T, np.float32)
    shares = np.empty((2, size, count), np.float32)
    like = np.multiply(cosines, cosines, out=shares[0])
    np.multiply(like * like, like, out=shares[1])
    shares /= shares.sum(axis=2, keepdims=True) + _TINY
    mass = np.add.reduceat(shares, starts, axis=2)
    together = mass @ mass.transpose(0, 2, 1)

    # Running totals also count the earlier documents; taking those away leaves "before, in the same document".
    earlier = mass.cumsum(axis=2)
    before = shares @ shares.cumsum(axis=2).transpose(0, 2, 1) - mass @ (earlier - mass).transpose(0, 2, 1)
    precede = before.transpose(0, 2, 1) - before
    newer = mass[:, :, : len(years)] @ earlier[:, :, not_newer - 1].transpose(0, 2, 1)
    precedence = np.concatenate([precede, precede / (together + 0.02), newer.transpose(0, 2, 1) - newer])

    means = (shares @ traits.T).transpose(0, 2, 1).reshape(-1, size)
    overall = cosines.max(axis=1), np.sqrt(cosines.sum(axis=1) / count), np.sqrt(together[0].diagonal())
    features = np.concatenate([overall, means, _term_features(vectors, column, own, traits)])
    dated = mass[1, :, : len(years)].astype(float)
    year = dated @ years / np.maximum(dated.sum(axis=1), _TINY**2)
    return Sources(features, precedence, together, year, float(years[-1] - years[0]) if len(years) else 0.0)


def _term_features(vectors: Vectors, column: Ints, own: Floats, traits: Floats) -> Floats:
    """The last rows of SOURCES, from the (4, sources) place, depth, lead and date of the source sentences."""
    width = own.shape[1]
    columns = column.take(vectors.unit.indices[: vectors.unit.indptr[traits.shape[1]]])
    entries = (columns < width - 1).nonzero()[0]
    term, used = columns[entries], traits.take(vectors.row[entries], axis=1).astype(float)
    frequency = np.bincount(term, minlength=width)
    means = [np.bincount(term, trait, width) / (frequency + 1) for trait in used]
    least = np.ones((3, width))
    for result, trait in zip(least, (used[0], used[3], -used[3]), strict=True):
        np.minimum.at(result, term, trait)
    known = frequency > 0
    weights = own * known
    features = np.array([*means, *least, np.log1p(frequency)]) @ weights.T / (weights.sum(axis=1) + _TINY)
    # A word used once or twice is new by chance, so it dates nothing.
    newest = np.where((own > 0) & (frequency > 2), least[1], least[1].min()).max(axis=1)
    return np.concatenate([features, [own**2 @ ~known, newest]])
