"""Which posts are most worth labelling: uncertain ones, unlike one another, of every class."""

import heapq
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from decoding_fac_bert import Result
from processing_fac_bert import split_words, words_in_spans

VECTOR_SIZE = 512
HIGHLIGHT_WEIGHT = 2.0  # Posts should differ in what decides their class, not in their small talk.
MIN_WEIGHT = 0.2  # Of a post that the model is sure of. On a new event it is often surely wrong.
CLUSTERING_ROUNDS = 10


def choose(texts: Sequence[str], results: Sequence[Result], count: int, seed: int) -> list[int]:
    """The indices of up to `count` posts. Any first part of the list has every class in it."""
    members = defaultdict(list)
    for index, result in enumerate(results):
        if result.label is not None:
            members[result.label].append(index)
    turns = _turns({label: len(indices) for label, indices in members.items()}, count)
    vectors, generator = _vectors(texts, results), np.random.default_rng(seed)
    picks = {}
    for label, quota in Counter(turns).items():
        indices = np.array(members[label])
        weights = np.array([MIN_WEIGHT + _uncertainty(results[index]) for index in indices])
        picks[label] = iter(indices[_typical(vectors[indices], weights, quota, generator)].tolist())
    return [next(picks[label]) for label in turns]


def _turns(sizes: dict[str, int], count: int) -> list[str]:
    """Whose turn each place is. Shares follow the root of a class's size, to favour rare ones."""
    turns = ((rank / size**0.5, label) for label, size in sizes.items() for rank in range(size))
    return [label for _, label in heapq.nsmallest(count, turns)]


def _uncertainty(result: Result) -> float:
    first, second = heapq.nlargest(2, result.probabilities)
    return 1 - (first - second)


def _vectors(texts: Sequence[str], results: Sequence[Result]) -> np.ndarray:
    """Hashed TF-IDF of unit length, which needs nothing that an export lacks."""
    bags = []
    for text, result in zip(texts, results, strict=True):
        words = split_words(text, normalize=True)
        marked = words_in_spans(words, result.spans)
        bags.append(
            {
                word.reading: HIGHLIGHT_WEIGHT if index in marked else 1.0
                for index, word in enumerate(words)
                if not word.is_punctuation
            }
        )
    frequency = Counter(word for bag in bags for word in bag)
    vectors = np.zeros((len(bags), VECTOR_SIZE), np.float32)
    for vector, bag in zip(vectors, bags, strict=True):
        for word, weight in bag.items():
            if frequency[word] > 1:  # A word of one post likens it to no other.
                sign, slot = divmod(
                    zlib.crc32(ascii(word).encode()) % (2 * VECTOR_SIZE), VECTOR_SIZE
                )
                vector[slot] += (-1) ** sign * weight * np.log(len(bags) / frequency[word])
    return _unit(vectors)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)


def _spread_out(
    vectors: np.ndarray, weights: np.ndarray, count: int, generator: np.random.Generator
) -> np.ndarray:
    """The first centres, by k-means++."""
    distances, centres = np.ones(len(vectors)), []
    for _ in range(count):
        odds = weights * distances.clip(min=1e-9)
        centres.append(vectors[generator.choice(len(vectors), p=odds / odds.sum())])
        distances = np.minimum(distances, 1 - vectors @ centres[-1])
    return np.array(centres)


def _typical(
    vectors: np.ndarray, weights: np.ndarray, count: int, generator: np.random.Generator
) -> list[int]:
    """One post from each of `count` clusters, by weighted k-means (Zhdanov 2019)."""
    centres = _spread_out(vectors, weights, count, generator)
    for _ in range(CLUSTERING_ROUNDS):
        nearest = (vectors @ centres.T).argmax(1)
        sums = 1e-6 * centres  # A centre that has no posts stays where it is.
        np.add.at(sums, nearest, weights[:, None] * vectors)
        centres = _unit(sums)
    merits = (centres @ vectors.T) * weights**0.5
    chosen: list[int] = []
    for merit in merits:
        merit[chosen] = -np.inf
        chosen.append(int(merit.argmax()))
    return chosen
