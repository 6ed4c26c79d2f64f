"""The methods paragraph of a finding, written from the selection and the result that it describes."""

from collections.abc import Iterable, Iterator
from importlib.metadata import version
from itertools import combinations, starmap
from typing import Any

import numpy as np

from topoi.i18n import _, exactly, ngettext, number
from topoi.openings import OPENING_WORDS
from topoi.steps import STEPS
from topoi.words import OPENING
from topoi_app.exports import company, names
from topoi_app.research.corpus.asides import words_aside
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.topics import TopicId
from topoi_app.research.corpus.vocabulary import Entry
from topoi_app.research.matching.evidence import DEFAULT_CUTS
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question import keywords
from topoi_app.research.question.query import GROUPS
from topoi_app.research.stats.estimates import MIN_MATCHING_WORKS
from topoi_app.research.stats.uncertainty import LEAST_ERRORS
from topoi_app.research.views.asides import kind_name
from topoi_app.research.views.challenge import POOR_OCR
from topoi_app.research.views.company.surroundings import MOST_GROUPS
from topoi_app.research.views.compare import overlap
from topoi_app.research.views.counting.groups import Group, groups, held_fields, left_out
from topoi_app.research.views.counting.measures import counted_words
from topoi_app.research.views.counting.sentences import named
from topoi_app.research.views.counting.verdicts import length_free
from topoi_app.research.views.distinguish import FALSE_DISCOVERY_RATE
from topoi_app.research.views.search import readings
from topoi_app.research.views.taught import Taught
from topoi_app.research.views.timeline import Timeline

PAPER = (
    "Schnober, Carsten, and Iryna Gurevych (2015). Combining Topic Models for Corpus Exploration: "
    "Applying LDA for Complex Corpus Research Tasks in a Digital Humanities Project. "
    "TM ’15, Melbourne. ACM. https://doi.org/10.1145/2809936.2809939"
)
# The views that know nothing of groups and intervals.
_LISTS = ("search", "concordance", "volumes", "names")
# A distinction is between all pages of the groups, whatever is looked for in them.
_DISTINCTIONS = ("distinguish", "distinctive")


def methods(
    selection: Selection, view: str, result: Any, hidden: list[str], audited: Iterable[str] = ()
) -> str:
    sentences = [*_corpus(selection.build), *_scope(selection)]
    if view not in _DISTINCTIONS:
        sentences += _question(selection)
    sentences += _forms(selection, view)
    sentences += names.method(selection, view)
    if view == "names" and selection.query.name and result.timeline:
        sentences += [*_course(result.timeline), *_intervals(selection, "timeline")]
    if hidden:
        sentences.append(
            _("The hidden topics %(topics)s were not proposed or listed.", topics=", ".join(hidden))
        )
    compared = compared_in(selection, view, result)
    if view in (*company.ANSWERS, "concordance"):
        sentences += company.method(selection, view, result)
        sentences += _groups(selection, compared, view) if compared else []
        sentences += _held(selection) if company.reweights(view, result) else []
    elif view not in _LISTS:
        sentences += _measure(selection, view)
        sentences += _groups(selection, compared, view)
        sentences += _course(result) if view == "timeline" else []
        sentences += _intervals(selection, view)
    sentences += audited
    by_pages = view not in company.ANSWERS and not (view == "concordance" and result.order)
    if by_pages and not compared and selection.query.sort != "score":
        oldest = selection.query.sort == "date"
        sentences.append(
            _("Pages are listed oldest first.") if oldest else _("Pages are listed newest first.")
        )
    return f"{' '.join(sentences)}\n\n{PAPER}"


def compared_in(selection: Selection, view: str, result: Any) -> list[Group]:
    """The groups that a result is about, which need not be all that the question has."""
    if view == "timeline":
        return groups(selection, len(result.series))
    if view in ("collocates", "phrases", "tone"):
        return groups(selection, MOST_GROUPS)
    return [] if view in _LISTS else groups(selection)[: None if view == "compare" else 2]


def _corpus(build: Build) -> Iterator[str]:
    manifest = build.bundle.manifest
    yield _(
        "The corpus “%(title)s” (%(pages)s pages in %(volumes)s volumes and %(works)s works; "
        "build %(build)s, fingerprint %(fingerprint)s) was analysed with Topoi %(version)s, which combines "
        "independent topic models after Schnober and Gurevych (2015).",
        title=build.settings.title,
        pages=number(manifest.pages),
        volumes=number(len(build.cells.volume_ids)),
        works=number(len(np.unique(build.cells.work))),
        build=build.id,
        fingerprint=manifest.fingerprint,
        version=version("topoi"),
    )
    if aside := [f"{kind_name(kind)} {number(count)}" for kind, count in words_aside(build).items() if count]:
        yield _(
            "Some words were set apart from the text and not counted (%(kinds)s).", kinds="; ".join(aside)
        )
    vocabularies = {
        "nouns": _("nouns"),
        "entities": _("named entities"),
        "lexicon": _("words of a lexicon"),
        "words": _("words"),
    }
    algorithms = {
        "gibbs": _("LDA by collapsed Gibbs sampling"),
        "nmf": _("non-negative matrix factorisation"),
        "online": _("online variational LDA"),
    }
    for name, settings in build.settings.models.items():
        training = _(
            "%(algorithm)s, iterations set to %(iterations)s, random seed %(seed)s",
            algorithm=algorithms[settings.algorithm],
            iterations=number(settings.iterations),
            seed=settings.seed,
        )
        if settings.train_on:
            training += _(", trained on %(pages)s", pages=", ".join(settings.train_on))
        if settings.train_pages:
            training += _(", trained on at most %(count)s pages", count=number(settings.train_pages))
        model = build.models[name].model
        yield _(
            "The model “%(name)s” has %(topics)s topics over %(count)s %(vocabulary)s (%(training)s).",
            name=name,
            topics=number(model.topics),
            count=number(len(model.bags.words)),
            vocabulary=_("words") if settings.mallet_state else vocabularies[settings.vocabulary],
            training=_("imported from MALLET") if settings.mallet_state else training,
        )


def _scope(selection: Selection) -> Iterator[str]:
    query = selection.query
    if conditions := selection.conditions:
        # The filters themselves too, since two fields or volumes may have values of one name.
        described = f"{selection.build.fields.describe(conditions)} ({', '.join(conditions)})"
        yield _("Only these pages were considered: %(conditions)s.", conditions=described)
    yield (
        _("Reprinted pages were counted once.")
        if query.reprints == "once"
        else _("Every printing of a reprinted page was counted.")
    )


def _topic(build: Build, topic: TopicId) -> str:
    return f"{topic} ({', '.join(build.card(topic).words[:5])})"


def _question(selection: Selection) -> Iterator[str]:
    query, build = selection.query, selection.build
    for concept, reading in zip(selection.concepts, readings(selection), strict=True):
        wording, blended = concept.wording, query.rank == "blend"
        topics = (
            _topic(build, topic) + (_(" with weight %(weight)s", weight=number(weight, 2)) if blended else "")
            for topic, weight in concept.topics.items()
        )
        named = {
            _("seed words"): ", ".join(wording.seeds),
            _("related words learnt from the corpus"): ", ".join(reading.related),
            _("preselected topics") if wording.topics is None else _("chosen topics"): ", ".join(topics),
            _("excluded"): ", ".join(
                [*wording.excluded_words, *(_topic(build, topic) for topic in wording.excluded_topics)]
            ),
        }
        listed = "; ".join(f"{kind}: {values}" for kind, values in named.items() if values)
        yield _("The concept “%(name)s” was defined thus: %(parts)s.", name=concept.name, parts=listed)
        if concept.learnt and reading.lesson:
            yield from _lesson(reading.lesson)
        elif concept.is_rare:
            yield _("It was too rare for related words or topics to be learnt, and counted by its own words.")
    if selection.sought:
        yield {
            "blend": _("A page’s evidence for a concept blended its seed words, related words and topics."),
            "paper": _(
                "A page’s evidence for a concept was the harmonic mean of its topics’ probabilities "
                "on that page (equation 2 of Schnober and Gurevych)."
            ),
            "keywords": _("A page’s evidence for a concept was the BM25 score of the seed words."),
        }[query.rank]
        if query.rank == "blend" and build.has_openings:
            yield _("Words counted more among a page’s first %(count)s.", count=OPENING_WORDS)
        yield (
            _(
                "A page matched when its evidence for every concept was at least %(cut)s, "
                "on a scale from 0 to 1.",
                cut=exactly(selection.cut),
            )
            if selection.cut
            else _("A page matched when it had any evidence for every concept.")
        )
    elif query.concept:
        yield _("A page matched when it had nothing that was excluded.")
    elif selection.keywords:
        yield _("A page matched when it had %(words)s.", words=keywords.describe(selection.keywords))
    if query.concept and query.missed:
        yield _("Pages that a keyword search for the seed words finds did not count as matches.")


def _lesson(lesson: Taught) -> Iterator[str]:
    yield _(
        "It was then taught by judging pages (lesson %(id)s: %(yes)s yes, %(no)s no, %(unsure)s unsure).",
        id=lesson.id,
        yes=number(lesson.yes),
        no=number(lesson.no),
        unsure=number(lesson.unsure),
    )
    if lesson.meaning:
        yield _("The rule for judging was: “%(meaning)s”", meaning=" ".join(lesson.meaning.split()))
    opening = _("among the first words")
    yield _(
        "A regularised logistic regression weighed the blended evidence and these words, and even odds were "
        "scaled to an evidence of %(cut)s; judged pages kept their verdicts: %(words)s.",
        cut=exactly(DEFAULT_CUTS["blend"]),
        words="; ".join(
            f"{each.word} {'+' * (each.weight > 0)}{number(each.weight, 2)}" + f" ({opening})" * each.opening
            for each in lesson.words
        )
        or "–",
    )


def _forms(selection: Selection, view: str) -> Iterator[str]:
    """Those of every word that decided which pages were considered or matched."""
    build, query = selection.build, selection.query
    grouping = [each for name in GROUPS for each in getattr(query, name)] * (view not in _LISTS)
    searches = [
        each.value for each in build.fields.flat([*selection.conditions, *grouping]) if each.field == ".q"
    ]
    asked = [word for text in searches for word in keywords.typed_words(keywords.parse(build, text)[0])]
    if view not in _DISTINCTIONS:
        asked += keywords.typed_words(selection.keywords) if selection.keywords else []
        asked += [seed for concept in selection.concepts for seed in concept.seeds]
    for word in dict.fromkeys(word for word in asked if word.forms):
        on, off = (
            ", ".join(dict.fromkeys(_spelt(form.entry) for form in word.forms if form.on == wanted))
            for wanted in (True, False)
        )
        yield _("“%(word)s” was counted in these forms: %(forms)s.", word=word.plain.text, forms=on or "–")
        if off:
            yield _("These word forms were switched off: %(forms)s.", forms=off)


def _spelt(entry: Entry) -> str:
    opening = _("opening a sentence")
    return f"{entry.spelling} ({opening})" if entry.key.startswith(OPENING) else entry.spelling


def _measure(selection: Selection, view: str) -> Iterator[str]:
    query, build = selection.query, selection.build
    if view == "distinguish":
        yield _(
            "For every topic, the mean proportion of a page’s modelled words was compared between the "
            "groups, with the false discovery rate held at %(rate)s by Benjamini and Hochberg’s procedure.",
            rate=number(FALSE_DISCOVERY_RATE, 2),
        )
    elif query.measure == "share":
        yield _("The measure is the share of pages that match.")
    elif query.measure == "rate":
        yield _(
            "The measure is the occurrences of %(words)s in 10,000 words, counted on the pages that a "
            "keyword search finds.",
            words=counted_words(selection),
        )
    else:
        yield _(
            "The measure is the mean proportion of a page’s modelled words that belongs to %(topics)s.",
            topics=", ".join(_topic(build, topic) for topic in selection.measured_topics),
        )
    yield _("Blank pages were not counted.")
    if view == "distinguish" or query.measure == "proportion":
        yield _("A work counted for a topic when it had at least a tenth of the topic’s typical level.")
    if view != "distinguish" and query.measure == length_free(selection):
        return
    yield _(
        "The result was also computed at equal page length, by weighting bands of length, or from words "
        "in place of pages where the lengths hardly overlapped."
    )
    if build.settings.articles:
        yield _("Since the pages are articles, the result that does not allow for length decides.")
        return
    yield _("Where that changed the result, it decides.")
    if view != "distinguish" and length_free(selection):
        yield _("Where pages of equal length and words disagreed, the words decide.")


def _groups(selection: Selection, compared: list[Group], view: str) -> Iterator[str]:
    if split := selection.query.split:
        yield _("The pages were grouped by “%(field)s”.", field=selection.build.fields.spoken(split))
    if split and view not in ("challenge", *_DISTINCTIONS):
        yield from left_out(selection, compared)
    elif compared:
        names = "; ".join(f"“{group.name}” ({', '.join(group.conditions)})" for group in compared)
        yield _("The groups were %(names)s.", names=names)
    if len(compared) == 2:
        if shared := overlap(*compared):
            yield _("%(count)s pages are in both groups.", count=number(shared))
    elif any(starmap(overlap, combinations(compared, 2))):
        yield _("The groups overlap.")


def _course(result: Timeline) -> Iterator[str]:
    yield _(
        "Dated pages were counted by %(step)s, and the line pools %(window)s of these steps.",
        step=STEPS[result.bin].name(),
        window=result.window,
    )
    kinds = {series.kind for series in result.series}
    if "concept" in kinds:
        yield _("Each concept was also charted by itself.")
    if "keywords" in kinds:
        yield _("A further curve counts the pages that have a seed of every concept.")


def _held(selection: Selection) -> Iterator[str]:
    if hold := held_fields(selection):
        yield ngettext(
            "To hold %(fields)s constant, the groups were reweighted to the same mix of its values, "
            "with Mantel and Haenszel’s weights.",
            "To hold %(fields)s constant, the groups were reweighted to the same mix of the combinations "
            "of their values, with Mantel and Haenszel’s weights.",
            len(hold),
        ) % {"fields": named(selection, hold)}


def _intervals(selection: Selection, view: str) -> Iterator[str]:
    query, build = selection.query, selection.build
    yield _(
        "The 95%% intervals are Wilson intervals from a variance clustered by %(unit)s (CR2), and are given "
        "only where at least %(least)s works match.",
        unit=f"“{build.settings.work}”" if build.settings.work else _("work"),
        least=MIN_MATCHING_WORKS,
    )
    if view == "distinguish" or (view != "timeline" and query.measure == "proportion"):
        yield _(
            "Those of two groups were combined by Zou and Donner’s method, and extended towards zero as far "
            "as Welch’s t over works requires, with the groups’ own spreads and with these exchanged."
        )
    elif view != "timeline":
        yield _(
            "Those of two groups were combined by Zou and Donner’s method, and reach at least %(errors)s "
            "standard errors towards zero, with the groups’ own spreads and with these exchanged.",
            errors=number(LEAST_ERRORS, 2),
        )
    if view != "timeline":
        yield from _held(selection)
    if view == "challenge":
        yield _(
            "The comparison was repeated in the trials that the data lists; "
            "poor OCR is a quality below %(score)s.",
            score=number(POOR_OCR, 2),
        )
