"""What the judging screen sends, wherever it stands."""

from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints

from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.following import follow_page
from topoi_app.research.corpus.judged import Verdict
from topoi_app.research.question.query import Text

MAX_MEANING = 1000


class Answers(BaseModel):
    judgements: dict[str, Verdict | None] = Field(
        {}, description='By page id: true, false or "unsure". Null takes a verdict back.'
    )
    meaning: Annotated[str, StringConstraints(max_length=MAX_MEANING, strip_whitespace=True)] | None = Field(
        None, description="What counts and what does not, in a sentence or two."
    )
    build: Text = Field("", description="The build whose ids are meant. Default: the current one.")

    def by_row(self, build: Build) -> dict[int, Verdict | None]:
        return {follow_page(build, self.build, page).row: said for page, said in self.judgements.items()}
