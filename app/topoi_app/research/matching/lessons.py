"""A concept together with its lesson."""

from dataclasses import replace

from topoi import words
from topoi_app.research.corpus import sets
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.judged import Verdicts
from topoi_app.research.matching import evidence, learning, scoring
from topoi_app.research.matching.concepts import Concept, resolve
from topoi_app.research.question.query import Query
from topoi_app.research.question.wording import Wording, check_size


def concept_of(build: Build, query: Query, text: str) -> Concept:
    wording = Wording.parse(text)
    if not wording.lessons:
        return resolve(build, query, text)
    check_size(wording)
    lesson = build.lesson(wording.lessons[0])
    if not (wording.seeds or wording.named_topics):
        wording = Wording.parse(f"{lesson.seeds},{text}")
    concept = replace(resolve(build, query, str(wording.without("lessons"))), wording=wording, lesson=lesson)
    return taught(build, concept, lesson.decided) if query.rank == "blend" else concept


def matches(build: Build, concept: Concept, cut: float) -> sets.PageSet:
    """Those of one concept by the blend, less what it excludes."""
    unwanted = scoring.excluding(concept.excluded_words, concept.wording.excluded_topics)
    return evidence.matching(build, [concept], "blend", cut, unwanted)


def taught(build: Build, concept: Concept, verdicts: Verdicts) -> Concept:
    """What these verdicts, and no others, make of a concept."""
    plain, cut = replace(concept, learnt=None), evidence.DEFAULT_CUTS["blend"]
    if not verdicts:
        return plain
    begun = learning.start(build, evidence.blended(build, plain), matches(build, plain, cut), cut)
    vocabulary = build.vocabulary
    forms = (
        form for each in plain.wording.unticked_words for form in vocabulary.spellings(words.plain(each))
    )
    struck = vocabulary.likeliest[vocabulary.rows_of(form.key for form in forms)]
    return replace(plain, learnt=learning.learn(build, begun, verdicts, tuple(sorted(struck.tolist()))))
