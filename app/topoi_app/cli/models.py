"""`topoi tune` and `topoi export`."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Literal

import typer

from topoi.errors import TopoiError
from topoi_app.cli.building import ProjectFolder, open_project

ModelName = Annotated[str | None, typer.Option("--model", help="A model's name. Default: the first.")]
FileFormat = Literal["csv", "parquet", "mallet-state", "mallet-input", "doc-topics", "topic-keys"]


def tune(
    folder: ProjectFolder = Path(),
    model: ModelName = None,
    topics: Annotated[
        list[str] | None,
        typer.Option(
            metavar="N,N...", help="Numbers of topics. Default: from a quarter to twice the model's."
        ),
    ] = None,
    seeds: Annotated[int, typer.Option(min=1, max=20, help="How many seeds to try for each number.")] = 3,
    iterations: Annotated[
        int | None, typer.Option(min=1, max=100_000, help="Fewer than the model's, for a quick look.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(help="The HTML plot. Default: tune-MODEL.html in the project.")
    ] = None,
) -> None:
    """Try several numbers of topics and seeds; report coherence, diversity and stability."""
    from statistics import fmean

    from rich.console import Console
    from rich.table import Column, Table

    from topoi.files import replacing
    from topoi_app.workspace.names import for_models
    from topoi_pipeline.build import sole_builder
    from topoi_pipeline.models import tune as tuning
    from topoi_pipeline.prepare import prepare
    from topoi_pipeline.runner import running

    project, counts = open_project(folder), _topic_counts(topics or [])
    name = _chosen(model, project.settings.models)
    if project.settings.models[name].mallet_state:
        raise TopoiError(f"Model {name} is imported from MALLET, not trained: name another with --model.")
    with sole_builder(project), running(project.cache, Console(stderr=True)) as runner:
        prepared = prepare(project, runner, skip_unreadable=True, corrections=for_models(project))
        for problem in prepared.corpus.problems:
            typer.echo(f"{problem.source}: {problem.cause}", err=True)
        settings = prepared.sized(project.settings.models[name])
        bags, training = prepared.vocabularies.bags(settings), prepared.training(settings)
        trials = []
        for count in counts or tuning.counts_around(settings.topics or 0):
            variant = settings.model_copy(
                update={"topics": count, "iterations": iterations or settings.iterations}
            )
            trials.append(tuning.trial(name, bags, variant, seeds, training, runner))
    if all(trial.failure for trial in trials):
        raise TopoiError(trials[0].failure)

    table = Table(*(Column(title, justify="right") for title in ("topics", *tuning.MEASURES)), box=None)
    for trial in trials:
        means = (f"{fmean(trial.values[key]):.3f}" if key in trial.values else "-" for key in tuning.MEASURES)
        table.add_row(str(trial.topics), *means)
        if trial.failure:
            typer.echo(trial.failure, err=True)
    Console().print(table)
    plot = plot or project.state / f"tune-{name}.html"
    with replacing(plot) as draft:
        draft.write_text(tuning.plot(name, trials), "utf-8")
    typer.echo(f"The plot is in {plot}.")


def export(
    to: Annotated[Path, typer.Option(metavar="FILE", help="The file to write.")],
    folder: ProjectFolder = Path(),
    model: ModelName = None,
    file_format: Annotated[
        FileFormat | None, typer.Option("--format", help="Default: parquet for a .parquet file, else csv.")
    ] = None,
) -> None:
    """Write a model of the served build to a file, keyed by page id."""
    from topoi.builds import current_bundle
    from topoi_pipeline.models.export import export_model

    bundle = current_bundle(open_project(folder))
    name = _chosen(model, bundle.settings.models)
    file_format = file_format or ("parquet" if to.suffix.lower() == ".parquet" else "csv")
    export_model(name, bundle.models[name], bundle.pages["id"].to_pylist(), file_format, to)
    typer.echo(f"Wrote {to}.")


def _chosen(name: str | None, names: Collection[str]) -> str:
    if name is not None and name not in names:
        raise TopoiError(f"There is no model “{name}”: give --model one of {', '.join(names)}.")
    return name or next(iter(names))


def _topic_counts(options: list[str]) -> list[int]:
    numbers = " ".join(options).replace(",", " ").split()
    for number in numbers:
        if not (number.isdecimal() and len(number) < 5 and 2 <= int(number) <= 4000):
            raise TopoiError(f"--topics takes numbers from 2 to 4000, such as 20,50,100, and not “{number}”.")
    return sorted(set(map(int, numbers)))
