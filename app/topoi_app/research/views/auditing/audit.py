"""An audit as a plain value: all that its figures follow from, whatever becomes of its build."""

from datetime import datetime

from pydantic import BaseModel, ConfigDict

from topoi_app.research.corpus.following import Anchor
from topoi_app.research.corpus.judged import Verdict
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question.query import Query
from topoi_app.research.stats.sampling import TIERS

# The tier of the pages beyond the reach.
BEYOND = TIERS
Reading = list[Verdict | None]


class Drawn(BaseModel):
    page: str
    seal: int
    row: int
    tier: int
    period: int


class Audit(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: str
    created: datetime
    # As `question_of` has it.
    question: Query
    # The same with the groups and steps of the chart that she came from.
    asked: Query
    build: str
    fingerprint: str
    # Stands for the very pages that matched.
    digest: str
    seed: int
    # The pages within the reach, by whether a lesson was trained on them, by tier and by period.
    sizes: list[list[list[int]]]
    beyond: int
    # The time at which each period begins; "" for one without pages.
    periods: list[str]
    # In the order of judging, which tells nothing of them.
    drawn: list[Drawn] = []
    # What counts and what does not, in her words.
    meaning: str = ""
    # One for each drawn page: those of the audit's owner, and those of each second reader.
    verdicts: Reading = []
    second_readings: list[Reading] = []

    @property
    def anchors(self) -> list[Anchor]:
        return [Anchor(self.build, each.page, each.seal) for each in self.drawn]

    def drawable(self) -> list[int]:
        """The pages of each tier that could be drawn."""
        return [*map(sum, self.sizes[0]), self.beyond]

    def probabilities(self) -> list[float]:
        """With which each of the drawn pages was drawn."""
        tiers, sizes = [each.tier for each in self.drawn], self.drawable()
        return [tiers.count(tier) / sizes[tier] for tier in tiers]


def question_of(selection: Selection) -> Query:
    """All that decides which pages are counted and which match, and nothing of how they are shown."""
    query = selection.query
    ranked = {"rank": query.rank, "cut": selection.cut} if selection.sought else {}
    return Query().but(
        q=query.q.strip(),
        concept=[str(each.wording) for each in selection.concepts],
        build=query.build,
        missed=query.missed and bool(query.concept),
        filter=query.filter,
        year_from=query.year_from,
        year_to=query.year_to,
        reprints="once" if query.reprints == "once" else None,
        **ranked,
    )


def key(question: Query) -> str:
    """Equal for questions that differ only in their order, or in the build that they name."""
    return question.but(concept=sorted(question.concept), filter=sorted(question.filter), build="").link("")
