"""Learning a concept from judgements: a logistic regression on the seeds' evidence and on words."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from topoi.openings import opening_lemmas
from topoi_app.research.corpus import ranking, sets
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.judged import Verdicts
from topoi_app.research.corpus.members import members
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.corpus.sets import PageSet
from topoi_app.research.matching.blend import Evidence
from topoi_app.research.matching.learnt import Learnt, TaughtWord, damping

WORDS = 80
# The matches of the seeds from which it is seen what words go with them.
_SAMPLE = 1500
# Presumed verdicts steady the first rounds: yes for the best pages, no for random ones. Each kind weighs as
# much as so many judgements.
_BEST, _BEST_WEIGHT = 100, 3
_RANDOM, _RANDOM_WEIGHT = 500, 6
# The priors' standard deviations.
_BIAS, _SEEDS, _WORD = 10, 6, 0.39
# A word may weigh more if it is at the opening, and by its correlation with the seeds' matches.
_OPENING, _CORRELATION = 1.2, 8


@dataclass(frozen=True, eq=False)
class Start:
    """What the seeds alone say."""

    evidence: Evidence
    # That of their middle match.
    typical: float
    # The seeds' evidence, by row, on the pages that are presumed to be the thing and not to be.
    best: dict[int, float]
    random: dict[int, float]
    # For each lemma, how much it may weigh.
    scale: np.ndarray


@remembered(32)
def start(build: Build, evidence: Evidence, matching: PageSet, cut: float) -> Start:
    found = ranking.ranked(build, [matching, sets.FIRST_PRINTINGS], evidence, "shuffle", rows=_SAMPLE)
    hits = sorted(found.hits, key=lambda hit: (-round(hit.score, 5), hit.row))
    matches = np.array([hit.row for hit in hits], int)
    drawn = ranking.shuffled(np.flatnonzero(members(build, sets.FIRST_PRINTINGS)), _RANDOM)
    others = _scored(evidence, drawn.tolist())
    pages = build.first_printings
    anywhere, share = np.maximum(build.vocabulary.lemma_pages, 1) / pages, found.total / pages
    among = build.bundle.page_lemmas[matches].sum(axis=0) / max(len(matches), 1)
    correlation = np.abs(among - anywhere) * np.sqrt(share / (anywhere * (1 - anywhere) * (1 - share) + 1e-9))
    return Start(
        evidence,
        round(hits[len(hits) // 2].score, 5) if hits else 1,
        dict(hits[: min(_BEST, max(3, len(hits) // 5))]),
        {row: score for row, score in others.items() if score < cut},
        (np.sqrt(-np.log(anywhere) / 4) * (1 + _CORRELATION * np.minimum(correlation, 1))).astype(np.float32),
    )


def _scored(evidence: Evidence, rows: list[int]) -> dict[int, float]:
    return dict(zip(sorted(rows), ranking.decimals(evidence.values[sorted(rows)]), strict=True))


@remembered(256)
def learn(build: Build, begun: Start, verdicts: Verdicts, struck: tuple[int, ...]) -> Learnt:
    """The same verdicts give the same result, in whatever order. `struck` lemmas are not learnt."""
    told = dict(verdicts)
    best, random = (
        {row: e for row, e in each.items() if row not in told} for each in (begun.best, begun.random)
    )
    judged = _scored(begun.evidence, list(told))
    rows = np.array([*judged, *best, *random], int)
    evidence = np.round([*judged.values(), *best.values(), *random.values()], 5)
    truth = np.array([*(told[row] for row in judged), *[True] * len(best), *[False] * len(random)], float)
    sizes = [len(judged), len(best), len(random)]
    # The best pages are presumed right only as far as she bears out the better half of the matches.
    borne_out = truth[: len(judged)][evidence[: len(judged)] >= begun.typical]
    trust = min(1, (2 * borne_out.sum() + 1) / (len(borne_out) + 1))
    weight = np.repeat(
        [1, trust * _BEST_WEIGHT / max(len(best), 1), _RANDOM_WEIGHT / max(len(random), 1)], sizes
    )

    columns, words = _words(build, rows, len(judged) + len(best), struck, min(2, truth.sum()))
    opening, lemmas = np.divmod(columns, len(begun.scale))
    spread = _WORD * begun.scale[lemmas] * np.where(opening, _OPENING, 1)

    def fitted(chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        features = sparse.hstack([np.c_[np.ones(len(rows)), evidence], words[:, chosen]], "csr")
        found = _fit(features, truth, weight, np.r_[_BIAS, _SEEDS, spread[chosen]]).round(3)
        return found, features @ found

    # Rounded, so that no machine's last digits choose between words that stand on the same pages.
    telling = np.abs(fitted(np.arange(len(columns)))[0][2:]) * np.sqrt(weight @ words.power(2))
    kept = np.argsort(-telling.round(3), kind="stable")[:WORDS]
    (bias, seeds, *weights), odds = fitted(kept)
    listed = map(
        TaughtWord,
        lemmas[kept].tolist(),
        build.vocabulary.families(lemmas[kept]),
        opening[kept].astype(bool).tolist(),
        map(float, weights),
    )
    own = dict(zip(judged, odds.tolist(), strict=False))
    return Learnt(
        float(bias),
        float(seeds),
        sorted((word for word in listed if word.weight), key=lambda word: -word.weight),
        {row: (bool(told[row]), own[row]) for row in judged},
    )


def _words(
    build: Build, rows: np.ndarray, telling: int, struck: tuple[int, ...], fewest: int
) -> tuple[np.ndarray, sparse.csr_array]:
    """The words of at least `fewest` of the first rows: their numbers, and their values on all rows.

    The lemmas are numbered twice: anywhere on the page, then at its opening.
    """
    anywhere = build.bundle.page_lemmas[rows]
    damped = sparse.diags_array(1 / damping(build, build.bundle.column("length")[rows]))
    openings = [opening_lemmas(build.bundle, rows)] if build.has_openings else []
    both = sparse.hstack([damped @ anywhere, *openings], "csr")
    columns, pages = np.unique(both[:telling].indices, return_counts=True)
    columns = columns[(pages >= fewest) & ~np.isin(columns % anywhere.shape[1], struck)]
    return columns, both[:, columns]


def _fit(features: sparse.csr_array, truth: np.ndarray, weight: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """The most probable weights, under normal priors around 0."""
    scaled = features @ sparse.diags_array(spread)
    transposed = scaled.T.tocsr()

    def loss(found: np.ndarray) -> tuple[float, np.ndarray]:
        odds = scaled @ found
        misfit = weight @ (np.logaddexp(0, odds) - truth * odds)
        return misfit + found @ found / 2, transposed @ (weight * (expit(odds) - truth)) + found

    limits = {"gtol": 1e-6, "ftol": 1e-13}
    return spread * minimize(loss, np.zeros(len(spread)), jac=True, method="L-BFGS-B", options=limits).x
