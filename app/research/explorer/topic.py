"""One topic, from every side."""

from dataclasses import dataclass

from app.research.axis import Axis
from app.research.build import Build, Label
from app.research.explorer import spread
from app.research.explorer.catalogue import Listed, OwnWord, distinctive, listed
from app.research.explorer.companions import Companion, companions
from app.research.explorer.period_words import PeriodWords, period_words
from app.research.explorer.weights import having, time_unit
from app.research.passages import Marker
from app.research.query import Query
from app.research.references import Sample, distinct, samples
from app.research.selection import Selection
from app.research.tally import corpus_proportions
from app.research.timeline import TopicCourse, topic_course
from app.research.topics import TopicId

WORDS = 20
PAGES = 8


@dataclass(frozen=True)
class TopicView:
    build: str
    notices: list[str]
    topic: Listed
    # How many pages have it, and their list.
    pages: int
    link: str
    distinctive: list[OwnWord]
    course: TopicCourse | None
    periods: list[PeriodWords]
    facets: dict[str, list[spread.InValue]]
    top_pages: list[Sample]
    volumes: list[spread.InVolume]
    companions: dict[str, list[Companion]]


def topic_view(build: Build, topic: TopicId, notices: list[str]) -> TopicView:
    sums = corpus_proportions(build, (topic,))
    return TopicView(
        build.id,
        notices,
        listed(build, topic, build.labels().get(str(topic), Label()), WORDS),
        len(build.pages_of(topic)[0]),
        having(build, topic).link("search"),
        distinctive(build, topic, WORDS),
        _course(build, topic),
        period_words(build, topic),
        spread.over_facets(build, topic, sums),
        _top_pages(build, topic),
        spread.over_volumes(build, topic, sums),
        companions(build, topic),
    )


def _top_pages(build: Build, topic: TopicId) -> list[Sample]:
    """Other works are preferred only among the very best pages, so that a one-volume topic looks like one."""
    marker = Marker()
    marker.add_topic(build, topic)
    best = build.models[topic.model].top_pages(topic.number, 4 * PAGES)
    return samples(build, [(distinct(build, best)[:PAGES], marker)])[0]


def _course(build: Build, topic: TopicId) -> TopicCourse | None:
    if not (unit := time_unit(build)):
        return None
    selection = Selection(build, Query(bin=unit))
    course = topic_course(selection, topic, Axis(selection))
    return course if any(each.proportion for each in course.bins) else None
