"""Many questions: every method's mean metrics, for the command line."""

from collections.abc import Callable, Iterable
from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np
from pydantic import ValidationError

from topoi.errors import TopoiError
from topoi_app.research.corpus.build import Build
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question.query import Query
from topoi_app.research.views.evaluation import trec
from topoi_app.research.views.evaluation.assessment import question_key
from topoi_app.research.views.evaluation.methods import runs
from topoi_app.research.views.evaluation.metrics import metrics

Judgements = dict[str, dict[str, bool]]
# Pages by method, then by question.
Runs = dict[str, dict[str, list[str]]]


def read_questions(text: str, source: str) -> dict[str, Query]:
    found = {}
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            name, address = [*line.split(maxsplit=1), ""][:2]
            try:
                found[name] = Query.from_link(address.strip())
            except ValidationError as error:
                fault = error.errors()[0]
                raise TopoiError(
                    f"{source}, line {number}: `{fault['loc'][0]}` is not valid: {fault['msg']}."
                ) from None
            if not found[name].concept:
                raise TopoiError(
                    f"{source}, line {number}: write an id and a search, like “q1 concept=China,Japan”."
                )
    return found


def one_question(concepts: list[str], gold: Judgements | None) -> dict[str, Query]:
    if gold and len(gold) > 1:
        raise TopoiError(f"The gold file has {len(gold)} questions; name them all in a file for --questions.")
    return {next(iter(gold or ["1"])): Query().but(concept=concepts)}


def judged(links: Iterable[str]) -> dict[str, Query]:
    return {str(number): Query.from_link(link) for number, link in enumerate(links, 1)}


@dataclass(frozen=True)
class Scorecard:
    judgements: Judgements
    runs: Runs
    pooled: bool

    def text(self) -> str:
        measures = " ".join(f"{name:>7}" for name in ("judged", "P@50", "recall", "F1", "AP"))
        lines = [f"{'method':20} questions retrieved {measures}"]
        for method, own in self.runs.items():
            measured = [astuple(metrics(own[name], self.judgements[name])) for name in own]
            retrieved, *shares = np.mean(measured, axis=0)
            lines.append(
                f"{method:20} {len(own):9} {retrieved:9.0f} " + " ".join(f"{share:7.3f}" for share in shares)
            )
        if self.pooled:
            lines.append(
                "Recall is relative to the pages judged relevant, not to all relevant pages of the corpus."
            )
        return "\n".join(lines)

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        files = {"qrels.txt": [trec.qrels_lines(name, own) for name, own in self.judgements.items()]}
        for method, own in self.runs.items():
            tag = "-".join(method.split())
            files[f"{tag}.run.txt"] = [trec.run_lines(name, tag, pages) for name, pages in own.items()]
        for name, parts in files.items():
            (folder / name).write_text("".join(parts), encoding="utf-8")


def report(
    build: Build,
    asked: dict[str, Query],
    gold: Judgements | None,
    stored: Callable[[str], dict[str, bool]],
    outside: Runs,
) -> Scorecard:
    selections = {name: Selection(build, query) for name, query in asked.items()}
    judgements = gold or {name: stored(question_key(selection)) for name, selection in selections.items()}
    if not (asked or (gold and outside)):
        raise TopoiError(
            "There is no question to evaluate; judge pages in the portal, or give --questions and --qrels."
        )
    judgements = {name: judgements.get(name, {}) for name in asked or judgements}
    for name, own in judgements.items():
        if not own:
            raise TopoiError(
                f"Question {name} has no judgements; judge its pages in the portal, or add it to --qrels."
            )
        if gold and (unknown := [page for page in own if build.row(page) is None]):
            raise TopoiError(
                f"The gold file names page “{min(unknown)}”, which this corpus lacks; correct its ids."
            )
    found: Runs = {}
    for name, selection in selections.items():
        for method, pages in runs(selection).items():
            found.setdefault(method, {})[name] = pages
    found |= {method: {name: own.get(name, []) for name in judgements} for method, own in outside.items()}
    return Scorecard(judgements, found, pooled=not gold)
