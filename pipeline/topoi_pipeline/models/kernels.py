"""The compiled loops of the Gibbs sampler.

A token of word w on page d takes topic k with a weight of (n_dk + alpha_k) * q_k, where
q_k = (n_wk + beta) / (n_k + V beta) and all counts leave that token out. Tokens are visited word by word,
so one dense row of q serves many draws. A draw sums n_dk * q_k over the few topics of the page; the sum of
alpha_k * q_k over all topics is kept up to date, and searched only when the draw falls there.

The draw is Liu's Metropolised Gibbs step. It proposes another topic than the old one, by those weights, and
accepts it with a probability of (all weights less the old) / (all weights less the new). The posterior is the
same, and is reached in fewer sweeps because tokens stay less often.

A page's n_dk is a list of entries in no order, followed by at least one free entry. A token that has no
topic yet is in the first topic past the real ones, whose alpha and q are 0, and leaves it at its first draw.

Indices are unsigned, which spares Numba's test for negative ones.
"""

from typing import NamedTuple

import numpy as np
from numpy import float32, uint32, uint64

from topoi.compiled import kernel
from topoi_pipeline.models import lanes
from topoi_pipeline.models.lanes import ONE, TOPIC_BITS, WIDTH, step

_STEP, _1 = uint64(WIDTH), uint64(1)
# A page's list is fetched so many tokens before it is needed.
AHEAD = 16


class Occurrences(NamedTuple):
    """Sorted by block of pages, block of words, word and page. A run is one word's tokens in one block."""

    # Where the list of the token's page begins. AHEAD more follow the last token's.
    home: np.ndarray
    topic: np.ndarray
    # Names the token's stream of random numbers.
    key: np.ndarray
    run_word: np.ndarray
    run_start: np.ndarray


class WordLists(NamedTuple):
    """n_wk where it is not 0."""

    start: np.ndarray
    size: np.ndarray
    topic: np.ndarray
    held: np.ndarray


class Row(NamedTuple):
    """One thread's values for every topic, padded to whole lanes with topics whose alpha is 0."""

    alpha: np.ndarray
    # n_k + V beta.
    totals: np.ndarray
    # n_wk and q of the current word.
    held: np.ndarray
    q: np.ndarray
    # The topics that the word has had in its run, as a list and as flags.
    used: np.ndarray
    is_used: np.ndarray
    # The sums of a draw's lanes after each step.
    partial: np.ndarray


@step
def _scramble(bits: uint64) -> uint64:
    """The SplitMix64 generator's number at one position."""
    bits *= uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> uint64(27))) * uint64(0x94D049BB133111EB)
    return bits ^ (bits >> uint64(31))


@step
def _uniform(bits: uint64, part: int) -> float32:
    """One of three independent numbers between 0 and 1."""
    return (float32((bits >> uint64(21 * part)) & uint64(2**21 - 1)) + float32(0.5)) * float32(2**-21)


@step
def _pick(sums: lanes.Vector, target: float32, partial: np.ndarray, last: uint64, u: float32) -> uint64:
    """Draw a position: its lane by `target`, then its step by bisecting. The last step is at `last`."""
    position = lane = lanes.first_above(lanes.running_sums(sums), target)
    steps = last // _STEP + _1
    while steps > _1:
        half = steps >> _1
        is_later = partial[position + (half - _1) * _STEP] <= u * partial[last + lane]
        position += half * _STEP * uint64(is_later)
        steps -= half
    return position


@step
def _draw_by_prior(
    alpha: np.ndarray, q: np.ndarray, old: uint64, partial: np.ndarray, bits: uint64
) -> uint64:
    """Draw any topic but `old`, with a weight of alpha * q."""
    old_q, q[old] = q[old], 0
    sums = lanes.filled(0)
    for at in range(0, len(alpha), WIDTH):
        sums = lanes.add_products(sums, alpha, q, at)
        lanes.store(partial, at, sums)
    q[old] = old_q
    target = _uniform(bits, 2) * lanes.total(sums)
    new = _pick(sums, target, partial, uint64(len(alpha)) - _STEP, _uniform(bits, 1))
    # Rounding can, very rarely, land on the padding.
    return new if alpha[new] > 0 else uint64(0)


@kernel
def resample(
    tokens: Occurrences,
    runs: tuple[int, int],
    entries: np.ndarray,
    words: WordLists,
    row: Row,
    beta: float,
    salt: uint64,
    learn: bool,
) -> None:
    """Draw a new topic for each token of some runs. Without `learn`, n_wk and n_k stay as given."""
    alpha, totals, held, q, used, is_used, partial = row
    own, salt = 1.0 if learn else 0.0, _scramble(salt)

    def refresh(topic: uint64) -> float:
        """Recompute q for a topic; returns the change in the sum of alpha * q."""
        before = np.float64(q[topic])
        q[topic] = now = float32(held[topic] + beta) / float32(totals[topic])
        return alpha[topic] * (now - before)

    mass = 0.0
    for at in range(len(q)):
        mass += refresh(uint64(at))
    for run in range(*runs):
        word = tokens.run_word[run]
        first, listed = uint64(words.start[word]), uint64(words.size[word])
        for at in range(listed):
            used[at] = topic = uint64(words.topic[first + at])
            held[topic], is_used[topic] = words.held[first + at], True
            mass += refresh(topic)

        for token in range(uint64(tokens.run_start[run]), uint64(tokens.run_start[run + 1])):
            coming = tokens.home[token + uint64(AHEAD)]
            lanes.prefetch(entries, coming)
            lanes.prefetch(entries, coming + _STEP)
            home, old = uint64(tokens.home[token]), uint64(tokens.topic[token])

            # Lane i sums the page's entries i, i + 16 and so on.
            old_slot, last = lanes.find_topic(entries, home, old), uint64(0)
            sums = lanes.add_entries(lanes.filled(0), entries, home, q, old)
            while entries[home + last + _STEP - _1]:
                lanes.store(partial, last, sums)
                last += _STEP
                old_slot = min(old_slot, lanes.find_topic(entries, home + last, old))
                sums = lanes.add_entries(sums, entries, home + last, q, old)
                lanes.store(partial, last, sums)
            on_page = lanes.total(sums)

            # Most tokens would refuse any proposal, and then none is drawn.
            bits = _scramble(salt + tokens.key[token])
            old_q = float32(held[old] - own + beta) / float32(totals[old] - own)
            stay = (float32(uint32(entries[old_slot] - ONE) >> TOPIC_BITS) + alpha[old]) * old_q
            leave, accept = on_page + float32(mass - np.float64(alpha[old]) * q[old]), _uniform(bits, 0)
            if accept * stay > leave:
                continue

            u = _uniform(bits, 2) * leave
            slot = home + _pick(sums, u, partial, last, _uniform(bits, 1))
            new = uint64(entries[slot] & (ONE - 1))
            # Rounding can, very rarely, land past the list's end.
            if u >= on_page or not entries[slot]:
                new = _draw_by_prior(alpha, q, old, partial, _scramble(bits))
                slot = lanes.find_free(entries, home + last)
                for at in range(home, home + last + _1, _STEP):
                    slot = min(slot, lanes.find_topic(entries, at, new))
            count = entries[slot] >> TOPIC_BITS
            if accept * (leave + stay - (float32(count) + alpha[new]) * q[new]) > leave:
                continue

            # The list's last entry fills the place of a topic that leaves the page.
            if entries[old_slot] < 2 * ONE and new != old:
                end = lanes.find_free(entries, home + last) - uint64(count > 0)
                entries[slot] = (entries[slot] + ONE) | new
                entries[old_slot], entries[end] = entries[end], 0
            else:
                entries[old_slot] -= ONE
                entries[slot] = (entries[slot] + ONE) | new
            tokens.topic[token] = new
            if learn:
                held[old] -= 1
                totals[old] -= 1
                held[new] += 1
                totals[new] += 1
                mass += refresh(old) + refresh(new)
                used[listed] = new
                listed += uint64(not is_used[new])
                is_used[new] = True

        # Write the word's list back, and blank the row.
        filled = first
        for at in range(listed):
            topic = uint64(used[at])
            if learn and held[topic] > 0:
                words.topic[filled], words.held[filled] = topic, held[topic]
                filled += _1
            held[topic], is_used[topic] = 0, False
            mass += refresh(topic)
        if learn:
            words.size[word] = filled - first


@kernel
def content_keys(indptr: np.ndarray, words: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """A key for each token, in the matrix's order, that depends on nothing but the words of its page."""
    keys, dealt = np.empty(counts.sum(), uint32), 0
    for row in range(len(indptr) - 1):
        span, digest = slice(indptr[row], indptr[row + 1]), uint64(1)
        for word in words[span]:
            digest = _scramble(digest + uint64(word))
        for position in range(counts[span].sum()):
            keys[dealt] = digest + uint64(position)
            dealt += 1
    return keys
