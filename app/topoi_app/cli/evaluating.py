"""`topoi evaluate`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from topoi_app.cli.building import ProjectFolder, open_project

commands = typer.Typer()


@commands.command()
def evaluate(
    folder: ProjectFolder = Path(),
    concept: Annotated[list[str] | None, typer.Option(help="One question, concept by concept.")] = None,
    questions: Annotated[
        Path | None, typer.Option(help="Many questions, one a line: an id, then the address of its search.")
    ] = None,
    qrels: Annotated[
        Path | None, typer.Option(help="A gold file. Default: the judgements in the workspace.")
    ] = None,
    run: Annotated[
        list[Path] | None, typer.Option(help="A TREC run of another system, to score as well.")
    ] = None,
    user: Annotated[str, typer.Option(help="Whose judgements, if the portal has accounts.")] = "",
    to: Annotated[Path | None, typer.Option(help="A folder for the runs and qrels as TREC files.")] = None,
) -> None:
    """Measure the rankings against a gold file, or against the judgements made in the portal."""
    from topoi.builds import current_bundle
    from topoi.solr.runtime import running_solr
    from topoi_app.research.corpus.build import Builds
    from topoi_app.research.views.evaluation import assessment, scorecard, trec
    from topoi_app.workspace.database import Workspace
    from topoi_app.workspace.judgements import judged_questions, judgements
    from topoi_app.workspace.labels import Labels, reader
    from topoi_app.workspace.lessons import Lessons
    from topoi_app.workspace.names import for_reader
    from topoi_app.workspace.pages import tie_to_build
    from topoi_pipeline.publish.repair import ensure_index
    from topoi_pipeline.readers.decoding import read_text

    project = open_project(folder)
    bundle, workspace = current_bundle(project), Workspace(project.workspace)
    gold = trec.read_qrels(read_text(qrels), str(qrels)) if qrels else None
    tie_to_build(workspace, project)
    asked = {}
    if questions:
        asked = scorecard.read_questions(read_text(questions), str(questions))
    elif concept:
        asked = scorecard.one_question(concept, gold)
    outside = {path.name: trec.read_run(read_text(path), str(path)) for path in run or []}
    with running_solr(project.solr, bundle.manifest.pages, to_index=0) as solr:
        ensure_index(project, bundle.id, solr)
        reader.set(user)
        build = Builds(
            project, solr, Labels(workspace).of, partial(for_reader, workspace), Lessons(workspace).of
        ).open(bundle.id)
        if not (questions or concept or gold):
            judged = judged_questions(workspace, build, user)
            asked = scorecard.judged(address for address, pages in judged.items() if pages)
        result = scorecard.report(
            build,
            asked,
            gold,
            lambda key: assessment.decided(build, judgements(workspace, build, user, key).verdicts),
            outside,
        )
    typer.echo(result.text())
    if to:
        result.write(to)
