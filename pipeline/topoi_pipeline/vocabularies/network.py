"""Run one of spaCy's networks on many short texts, for a few tokens of each.

The results are spaCy's, whose own way of running them is made for long texts. Here each distinct piece of
text is split once, each distinct token embedded once, and a layer works only on the distinct neighbourhoods
that the wanted tokens depend on.
"""

import re
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from spacy.attrs import LENGTH, NORM, ORTH, SPACY
from spacy.language import Language
from spacy.pipeline.tok2vec import Tok2VecListener
from spacy.tokens import Doc
from thinc.api import Model

from topoi.arrays import covered

_PIECE = re.compile("[^ ]+ +")
# Stands between pieces, so that the tokeniser's exceptions do not reach from one into the next.
_BETWEEN = "\0 "
_ATTRIBUTES = [ORTH, NORM, SPACY]
# So many rows stay in the processor's cache from one step of a layer to the next.
_ROWS = 512


def zone(nlp: Language) -> AbstractContextManager:
    """Outside it, spaCy remembers every word that it sees. That is wanted only for the commonest token."""
    nlp.tokenizer(_BETWEEN)
    return nlp.memory_zone()


@dataclass(frozen=True)
class Texts:
    """The tokens of some texts, end to end."""

    # The distinct tokens, as rows of `_ATTRIBUTES`, and which of them each token is.
    distinct: np.ndarray
    ids: np.ndarray
    # Text i is ids[starts[i]:starts[i + 1]].
    starts: np.ndarray
    # The characters up to the end of each token, with a space after each text.
    ends: np.ndarray

    @classmethod
    def split(cls, nlp: Language, texts: list[str]) -> "Texts":
        """No text is empty, or begins or ends with a space."""
        split = pa.array([_PIECE.findall(f"{text} ") for text in texts], pa.list_(pa.string()))
        pieces = split.flatten().dictionary_encode()
        doc = nlp.tokenizer(_BETWEEN.join([*pieces.dictionary.to_pylist(), ""]))
        rows = doc.to_array([*_ATTRIBUTES, LENGTH])
        widths = (rows[:, 2] + rows[:, 3]).astype(np.int64)
        bounds = np.append(0, np.cumsum(pc.utf8_length(pieces.dictionary).to_numpy() + len(_BETWEEN)))
        firsts = np.searchsorted(np.cumsum(widths), bounds, "right")
        piece = pieces.indices.to_numpy()
        sizes = np.diff(firsts)[piece] - 1
        tokens, starts = covered(firsts[piece], sizes), np.append(0, np.cumsum(sizes))[split.offsets]
        found = rows[tokens, :3]
        found[starts[1:] - 1, 2] = 0
        first, ids = _distinct(*found.T)
        return cls(found[first], ids, starts, np.cumsum(widths[tokens]))

    def token_at(self, characters: np.ndarray) -> np.ndarray:
        """The token that has a given character of each text."""
        return np.searchsorted(self.ends, np.append(0, self.ends)[self.starts[:-1]] + characters, "right")

    def doc(self, nlp: Language, ids: np.ndarray | slice) -> Doc:
        rows: Any = self.distinct[ids]
        words = [nlp.vocab.strings[orth] for orth in rows[:, 0].tolist()]
        return Doc(nlp.vocab, words).from_array(_ATTRIBUTES, rows)


def parts_of_speech(nlp: Language, texts: Texts, wanted: np.ndarray) -> list[str]:
    """Of the tokens at these positions."""
    parts: list[Any] = [part for name, part in nlp.pipeline if name in ("tagger", "morphologizer")]
    guesses = [
        part.model.get_ref("softmax").predict(_vectors(nlp, part.model, texts, wanted)).argmax(axis=1)
        for part in parts
    ]
    first, same = _distinct(texts.ids[wanted], *guesses)
    doc = texts.doc(nlp, texts.ids[wanted[first]])
    for part, guess in zip(parts, guesses, strict=True):
        part.set_annotations([doc], [guess[first]])
    if nlp.has_pipe("attribute_ruler"):
        nlp.get_pipe("attribute_ruler")(doc)
    return np.array([token.pos_ for token in doc])[same].tolist()


def labels(nlp: Language, texts: Texts, firsts: np.ndarray, lasts: np.ndarray) -> list[str]:
    """For each text, the label of the one name that covers these tokens; empty if there is none."""
    ner: Any = nlp.get_pipe("ner")
    encoder, lower, upper = (ner.model.get_ref(name) for name in ("tok2vec", "lower", "upper"))
    starts, sizes = texts.starts[:-1], lasts + 1 - texts.starts[:-1]
    # Names are found from left to right, so nothing is decided beyond the last token.
    features = lower.predict(
        encoder.layers[-1].predict(_vectors(nlp, encoder, texts, covered(starts, sizes)))
    )
    # A move begins a name, stays in it, takes its last token, makes one token a name, or stays outside.
    move, _, label = np.char.partition(list(map(ner.moves.get_class_name, range(ner.moves.n_moves))), "-").T
    names, label = np.unique(label, return_inverse=True)
    seen = ~np.isin(np.arange(len(move)), list(ner.model.attrs["unseen_classes"]))
    begins, goes_on = np.isin(move, ["B", "U"]) & (names[label] != ""), np.isin(move, ["B", "I"])
    spaces = np.array([nlp.vocab.strings[orth].isspace() for orth in texts.distinct[:, 0].tolist()])
    # Rows of `features`, whose first stands for no token.
    rows, opened, last_move = np.cumsum(sizes) - sizes + 1, *np.zeros((2, len(starts)), np.int64)
    whole = np.ones(len(starts), bool)
    for step in range(sizes.max()):
        text = np.flatnonzero(sizes > step)
        at, row, inside = starts[text] + step, rows[text] + step, opened[text] > 0
        hidden = features[row, 0] + features[opened[text], 1] + features[(row - 1) * inside, 2]
        hidden += lower.get_param("b")
        scores = upper.predict(np.maximum.reduce(list(np.moveaxis(hidden, 2, 0))))
        valid = np.where(
            inside[:, None],
            np.isin(move, ["I", "L"]) & (label == label[last_move[text], None]),
            (move == "O") | (begins & ~spaces[texts.ids[at], None]),
        )
        valid &= ~(goes_on & (at + 1 == texts.starts[text + 1])[:, None])
        last_move[text] = best = np.where(valid, np.where(seen, scores, scores.min()), -np.inf).argmax(axis=1)
        opened[text] = np.where(inside, opened[text], row) * goes_on[best]
        whole[text] &= inside | (at <= firsts[text])
    return np.where(whole, names[label[last_move]], "").tolist()


def _vectors(nlp: Language, model: Model, texts: Texts, wanted: np.ndarray) -> np.ndarray:
    """What the network's `tok2vec` makes of the tokens at these positions."""
    if any(isinstance(layer, Tok2VecListener) for layer in model.walk()):
        model = nlp.get_pipe("tok2vec").model  # type: ignore[attr-defined]
    model = next(layer for layer in model.walk() if layer.has_ref("embed"))
    (embedded,) = model.get_ref("embed").predict([texts.doc(nlp, slice(None))])
    layers = list(model.get_ref("encode").walk(order="dfs_pre"))
    maxouts, norms = ([each for each in layers if each.name == name] for name in ("maxout", "layernorm"))
    # As in spaCy, as many empty places as there are layers stand around each text.
    depth = len(maxouts)
    places = np.arange(len(texts.ids)) + depth * np.repeat(
        np.arange(1, len(texts.starts)), np.diff(texts.starts)
    )
    rows = np.full(places[-1] + depth + 1, len(embedded))
    rows[places] = texts.ids
    vectors = np.vstack([embedded, np.zeros_like(embedded[:1])])
    for reach, maxout, norm in zip(reversed(range(depth)), maxouts, norms, strict=True):
        needed = np.zeros(len(rows), bool)
        needed[places[wanted, None] + np.arange(-reach, reach + 1)] = True
        around = rows[np.flatnonzero(needed)[:, None] + np.arange(-1, 2)]
        first, rows[needed] = _distinct(*around.T)
        vectors = _layer(maxout, norm, vectors, around[first])
    return vectors[rows[places[wanted]]]


def _layer(maxout: Model, norm: Model, vectors: np.ndarray, around: np.ndarray) -> np.ndarray:
    """One of a `MaxoutWindowEncoder`, for rows of `vectors` with their left and right neighbours."""
    weights, bias, gain, shift = (
        np.asarray(layer.get_param(name))
        for layer, name in ((maxout, "W"), (maxout, "b"), (norm, "G"), (norm, "b"))
    )
    width, pieces, inputs = weights.shape
    weights, bias = weights.transpose(1, 0, 2).reshape(-1, inputs), bias.T.reshape(-1, 1)
    result = vectors[around[:, 1]]
    for start in range(0, len(around), _ROWS):
        found = weights @ vectors.take(around[start : start + _ROWS], axis=0).reshape(-1, inputs).T
        found += bias
        best = found.reshape(pieces, width, -1).max(axis=0)
        best -= best.mean(axis=0)
        best *= (np.square(best).mean(axis=0) + 1e-8) ** -0.5
        result[start : start + _ROWS] += best.T * gain + shift
    return result


def _distinct(*columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One row for each combination of values, and for each row the number of its combination."""
    numbers = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        own = pa.array(column).dictionary_encode().indices.to_numpy()
        numbers = pa.array(numbers << 32 | own).dictionary_encode().indices.to_numpy().astype(np.int64)
    first = np.empty(numbers.max() + 1, np.int64)
    first[numbers] = np.arange(len(numbers))
    return first, numbers
