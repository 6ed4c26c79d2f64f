"""What she must be told about the way in which her words were read, with the other readings."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from topoi import words
from topoi.i18n import _, number
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.judged import Lesson
from topoi_app.research.matching.concepts import Concept
from topoi_app.research.question import keywords
from topoi_app.research.question.query import Query
from topoi_app.research.question.rewording import with_word
from topoi_app.research.question.typed import QUOTES, Typed, Word, is_pattern

# Of a long list of seeds, only this many of those that do not occur get a notice each.
_MOST = 3


@dataclass(frozen=True)
class Notice:
    said: str
    # The question as she may have meant it, by the words that would then stand there.
    offers: dict[str, Query]


def on_keywords(build: Build, query: Query) -> Iterator[Notice]:
    parsed, doubts = keywords.parse(build, query.q)
    for doubt in doubts[:_MOST]:
        yield Notice(doubt.said, {doubt.otherwise: query.but(q=doubt.otherwise)} if doubt.otherwise else {})
    found = (notice for word in keywords.typed_words(parsed) for notice in _on_word(build, query, -1, word))
    yield from islice(found, _MOST)


def on_concept(build: Build, query: Query, position: int, concept: Concept) -> Iterator[Notice]:
    if len(concept.unknown) > _MOST:
        yield Notice(
            _("These seeds do not occur in this corpus: %(seeds)s.", seeds=", ".join(concept.unknown)), {}
        )
    for seed in concept.seeds if len(concept.unknown) <= _MOST else ():
        if " " in seed.text:
            yield from _on_phrase(build, query, position, concept, seed)
        else:
            yield from _on_word(build, query, position, seed)
    if concept.lesson:
        yield from (Notice(said, {}) for said in _on_lesson(query, concept.lesson))
    elif concept.is_rare:
        said = _(
            "“%(name)s” is on too few pages, or in too few works, to learn related words and topics from; "
            "it counts by its own words.",
            name=concept.name,
        )
        yield Notice(said, {})


def on_rebuilding(gone: int, changed: int, dispersed: int) -> Iterator[str]:
    if gone:
        yield _(
            "Judged pages that are no longer in the corpus, and so do not count: %(count)s.",
            count=number(gone),
        )
    if changed:
        yield _(
            "Judged pages whose text has been corrected or cut anew since: %(count)s.", count=number(changed)
        )
    if dispersed:
        yield _(
            "Relevant pages that have become several articles, and so count as unsure: %(count)s.",
            count=number(dispersed),
        )


def _on_lesson(query: Query, lesson: Lesson) -> Iterator[str]:
    if query.rank != "blend":
        yield _("What you taught counts only in the ranking by words and topics.")
    elif query.measure != "share":
        yield _(
            "What you taught decides which pages match; it plays no part in a rate or a topic proportion."
        )
    yield from on_rebuilding(lesson.gone, lesson.changed, lesson.dispersed)


def _on_word(build: Build, query: Query, position: int, word: Word) -> Iterator[Notice]:
    def offering(texts: list[str]) -> dict[str, Query]:
        return {text: with_word(query, position, word.typed, Typed(text)) for text in texts}

    vocabulary, text = build.vocabulary, words.plain(word.text)
    is_single = words.WORD.fullmatch(text)
    counted = {form.entry for form in word.forms}
    twins = [e for e in vocabulary.inflections(text, True) if e not in counted] if is_single else []
    other_case = [text.capitalize() if text.islower() else text.lower()] * bool(twins)
    if not word.wide.pages and all(form.on for form in word.forms):
        near = vocabulary.nearest(text.strip(QUOTES)) if not is_pattern(text) and " " not in text else []
        yield Notice(
            _("“%(seed)s” does not occur in this corpus.", seed=word.text), offering(other_case + near)
        )
    elif twins and text.islower():
        said = _("“%(word)s” is counted in small letters only; with a capital it is another word.", word=text)
        yield Notice(said, offering(other_case))


def _on_phrase(build: Build, query: Query, position: int, concept: Concept, seed: Word) -> Iterator[Notice]:
    """Whoever has put commas elsewhere, or typed a name, means the phrase."""
    wording, is_unknown = concept.wording, seed.text in concept.unknown
    is_known = any(build.column(model, seed.text) is not None for model in build.models)
    if not is_unknown and (len(wording.words) > 1 or is_known or seed.text[0] in QUOTES):
        return
    parts = [part for part in seed.text.strip(QUOTES).split() if not keywords.is_operator(part)]
    others = tuple(word for word in wording.words if word != seed.typed)
    apart = query.with_concept(position, str(replace(wording, words=others).with_seeds(*parts)))
    said = (
        _("“%(seed)s” does not occur in this corpus.", seed=seed.text)
        if is_unknown
        else _("“%(seed)s” was read as one phrase; separate seeds have commas between.", seed=seed.text)
    )
    yield Notice(said, {", ".join(parts): apart})
