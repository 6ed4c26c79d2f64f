"""How long a build will still take.

Each step has a cost that follows from the corpus's size. How long the finished ones took for theirs gives
this machine's pace, and a step that counts its own progress is extrapolated from that.
"""

import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from topoi.model_settings import ModelSettings
from topoi.settings import Settings

# Seconds of one core, from builds of four corpora. Millions of words are the unit.
_BUNDLING, _INDEXING = 0.05, 1.15
_TAGGER, _SOLR_START, _NEW_INDEX = 2.0, 4.0, 2.0
# Most work is done once a form, and forms grow more slowly than the text.
_FORMS_POWER = 0.65
_LEMMAS, _OTHER_LEMMAS = {"de": 3.1}, 1.5
_TAGGING = {"nouns": 5.0, "entities": 4.5}
# As a share of the lemmas' cost.
_COUNTING = {"nouns": 0.3, "entities": 0.05, "lexicon": 0.07, "words": 0.4}
# Of all words, those that a vocabulary keeps; and a million of them in one sweep of the sampler.
_KEPT = {"nouns": 0.22, "entities": 0.035, "lexicon": 0.06, "words": 0.4}
_SWEEP = 0.048
_INFERRING_SWEEPS = 50
# As if so many seconds had already passed at the usual pace.
_PRIOR = 3.0
# A step that takes less than this share of its cost has found its result in the cache.
_CACHED = 0.1
_TELLING_FRACTION = 0.03
_QUIET_SECONDS = 30


def training_cost(settings: ModelSettings, tokens: float, pages: int, cores: int) -> float | None:
    """None for the algorithms that run until they converge."""
    if settings.algorithm != "gibbs":
        return None
    trained = tokens * min(1, (settings.train_pages or pages) / max(pages, 1))
    return _SWEEP * trained / 1e6 * settings.iterations / min(cores, settings.blocks)


def costs(
    settings: Settings, words: int, pages: int, cores: int, kept: Collection[str]
) -> dict[str, float | None]:
    """Of the steps after reading, by the names that a build gives them. `kept` models are not trained."""
    size = words / 1e6
    forms = size**_FORMS_POWER
    lemmas = _LEMMAS.get(settings.language, _OTHER_LEMMAS) * forms
    # Solr starts while the pages are annotated.
    found: dict[str, float | None] = {"annotate": lemmas + _SOLR_START / cores}
    # German nouns are told by their capitals.
    tagged = {"nouns"} if settings.language == "de" else set()
    for name, model in settings.models.items():
        tokens, counting = words * _KEPT[model.vocabulary], _COUNTING[model.vocabulary] * lemmas
        if model.vocabulary in _TAGGING.keys() - tagged:
            tagged.add(model.vocabulary)
            tagging = _TAGGING[model.vocabulary] * forms
            if model.vocabulary == "entities" and cores > 1:
                # A worker has been finding the names since the start.
                counting += max(_TAGGER + tagging - sum(filter(None, found.values())), 0)
            else:
                counting += _TAGGER + tagging / cores
        if model.mallet_state:
            found[f"import {name}"] = counting
        elif name in kept:
            found |= {
                f"count {name}": counting,
                f"infer {name}": _SWEEP * _INFERRING_SWEEPS * tokens / 1e6 / cores,
            }
        else:
            found |= {f"count {name}": counting, f"train {name}": training_cost(model, tokens, pages, cores)}
    return found | {"bundle": _BUNDLING * size, "index": _NEW_INDEX + _INDEXING * size / min(cores, 4)}


def spoken(seconds: float) -> str:
    """No more exactly than it can be known."""
    if seconds < 50:
        return f"{max(10, round(seconds, -1)):.0f} seconds"
    if seconds < 90 * 60:
        minutes = round(seconds / 60) if seconds < 20 * 60 else 5 * round(seconds / 300)
        return f"{minutes} minute{'s' * (minutes > 1)}"
    return f"{round(seconds / 1800) / 2:g} hours"


@dataclass
class Forecast:
    """Says which step has begun and how long is left, and again from time to time during a long one."""

    say: Callable[[str], None] = lambda line: None
    clock: Callable[[], float] = time.perf_counter
    costs: dict[str, float | None] = field(default_factory=dict)
    # Whether some results may be in the cache, which is seen only when their step comes.
    at_most: bool = False
    _step: str = ""
    _began: float = 0.0
    _said: float = 0.0
    _finished: dict[str, float] = field(default_factory=dict)
    # The bar that runs: when it began, and how far it is.
    _bar: tuple[float, float] = (0.0, 0.0)

    def begin(self, step: str) -> None:
        now = self.clock()
        if self._step:
            self._finished[self._step] = now - self._began
        self._step, self._began, self._bar = step, now, (now, 0.0)
        self._tell()

    def advance(self, fraction: float) -> None:
        """A bar of the present step has come so far; 0 begins one."""
        now = self.clock()
        self._bar = self._bar[0] if fraction else now, fraction
        if self._step and now - self._said > max(_QUIET_SECONDS, (self.left() or 0) / 5):
            self._tell()

    def left(self) -> float | None:
        """Seconds; None until a step has shown the pace, and while one of unknown cost is to come."""
        steps = list(self.costs)
        if self._step not in steps[1:]:
            return None
        own, *later = (self.costs[step] for step in steps[steps.index(self._step) :])
        if own is None or None in later:
            return None
        now, (started, fraction) = self.clock(), self._bar
        done = [
            (seconds, cost)
            for step, seconds in self._finished.items()
            if (cost := self.costs.get(step)) and not (self.at_most and seconds < _CACHED * cost)
        ]
        by_bar = (now - started) * (1 - fraction) / fraction if fraction > _TELLING_FRACTION else None
        # Training is one bar from end to end; other steps have several, and work between them.
        is_whole = (
            by_bar is not None and self._step.startswith("train") and started - self._began < now - started
        )
        done += [(now - self._began, own * fraction)] * is_whole
        pace = (_PRIOR + sum(seconds for seconds, _ in done)) / (_PRIOR + sum(cost for _, cost in done))
        by_cost = 0.0 if is_whole else max(own * pace - (now - self._began), 0.0)
        return max(by_bar or 0.0, by_cost) + pace * sum(filter(None, later))

    def _tell(self) -> None:
        self._said = self.clock()
        count = f" of {1 + len(self.costs)}" if self.costs else ""
        # By the plan once there is one, since a model may be left out.
        number = (
            2 + list(self.costs).index(self._step) if self._step in self.costs else 1 + len(self._finished)
        )
        line = f"Step {number}{count}: {self._step}"
        if (left := self.left()) is not None:
            line += f"; {'at most ' * self.at_most}about {spoken(left)} left"
        self.say(line)
