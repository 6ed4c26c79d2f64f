"""The forms that OCR may have made of a word."""

from rapidfuzz.distance import Levenshtein

from topoi import look_alikes, words
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.corpus.text import text_of
from topoi_app.research.corpus.vocabulary import Entry, Vocabulary

# A misreading is much rarer than the word itself.
_RARER = 4
MOST_MISREADINGS = 100
# A neighbour is a form's own if it has it this many times as often as the word does.
_OWN = 10


@remembered(2048)
def misreadings(build: Build, word: str, either_case: bool) -> list[Entry]:
    vocabulary = build.vocabulary
    forms = vocabulary.inflections(word, either_case)
    known = {words.uncased(entry.key) for entry in forms}
    # A rare form is too seldom misread to matter.
    sources = [entry for entry in forms[:4] if entry.count * 10 >= forms[0].count]
    found = {row: source for source in reversed(sources) for row in _look_like(source, known, vocabulary)}
    return vocabulary.entries(list(found.keys() - _with_own_company(build, found)))[:MOST_MISREADINGS]


def _look_like(source: Entry, family: set[str], vocabulary: Vocabulary) -> list[int]:
    """Non-words that look like the source, and more like it than like any other common word."""
    word = words.uncased(source.key)
    if not (budget := _budget(word)) or source.count < _RARER:
        return []
    return [
        row
        for row, key in vocabulary.non_words.of(word, 2).items()
        if vocabulary.counts[row] * _RARER <= source.count
        and key not in family
        and (cost := slip(word, key)) <= budget
        # Nanking is a name, and no banking.
        and not (source.spelling.islower() and vocabulary.table["spelling"][row].as_py().istitle())
        and not _has_likelier_source(key, _likelihood(source.count, cost), family, vocabulary)
    ]


def _with_own_company(build: Build, sources: dict[int, Entry]) -> set[int]:
    """The rows that keep to a neighbour which the word that they resemble seldom has. They are words."""
    vocabulary, found = build.vocabulary, set()
    for row, source in sources.items():
        if meetings := vocabulary.table["meetings"][row].as_py():
            neighbour, side = (vocabulary.table[name][row].as_py() for name in ("neighbour", "side"))
            pages = text_of(build).pages_with_pair(*(vocabulary.rows_of([source.key])[0], neighbour)[::side])
            if meetings / vocabulary.counts[row] > _OWN * pages / source.pages:
                found.add(row)
    return found


def _budget(key: str) -> float:
    """The longer a word, the less likely a near neighbour is a word of its own."""
    if len(key) < 3 or not words.WORD.fullmatch(key) or any(letter.isdigit() for letter in key):
        return 0
    return 0.5 if len(key) <= 4 else 1 if len(key) <= 8 else 1.5


def slip(word: str, reading: str) -> float:
    """How far a reading is from a word: a half for each look-alike, one for each other letter."""
    # Between two equal stretches, all changes are one.
    cost, old, new = 0.0, 0, 0
    for block in Levenshtein.editops(word, reading).as_matching_blocks():
        cost += _cost(word[old : block.a], reading[new : block.b]) if (block.a, block.b) != (old, new) else 0
        old, new = block.a + block.size, block.b + block.size
    return cost


def _cost(old: str, new: str) -> float:
    if (old, new) in look_alikes.PAIRS:
        return 0.5
    if len(old) == len(new):
        return sum(0.5 if pair in look_alikes.PAIRS else 1 for pair in zip(old, new, strict=True))
    return max(len(old), len(new))


def _likelihood(count: int, cost: float) -> float:
    return count * 0.001**cost


def _has_likelier_source(reading: str, likelihood: float, family: set[str], vocabulary: Vocabulary) -> bool:
    return any(
        key not in family
        and key != reading
        and _likelihood(vocabulary.counts[row], slip(key, reading)) > likelihood
        for row, key in vocabulary.common.of(reading, 1).items()
    )
