"""The process of which commands are forks. It has loaded what each would otherwise load for itself."""

import gc
import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from tests import schoolbooks
from topoi.locks import lock
from topoi.project import Project
from topoi_app.cli import main
from topoi_app.routes.rendering import templates
from topoi_pipeline.annotate.ocr import real_words
from topoi_pipeline.models.train import train_model
from topoi_pipeline.prepare import prepare
from topoi_pipeline.runner import Runner
from topoi_pipeline.vocabularies import taggers


def _train(folder):
    """The stages of a build that need no Solr, for their dictionaries, tagger and compiled code."""
    project = Project.open(schoolbooks.write_project(folder, schoolbooks.pages(volumes=1)))
    prepared = prepare(project, runner := Runner(project.cache))
    for name, wanted in project.settings.models.items():
        settings = prepared.sized(wanted).model_copy(update={"topics": 2})
        train_model(name, prepared.vocabularies.bags(settings), settings, prepared.training(settings), runner)


def run(arguments, env):
    """In a fork."""
    os.environ.clear()
    os.environ.update(env)
    sys.argv, tempfile.tempdir = arguments, None
    main()


gc.disable()
for module in ("topoi_app.server", "topoi_pipeline.build", "topoi_pipeline.publish.repair"):
    import_module(module)
for template in templates.list_templates():
    templates.get_template(template)
for language in ("de", "en"):
    real_words(language)
for names in (False, True):
    taggers.load("en", names)
# One worker compiles, and the others find the result.
with tempfile.TemporaryDirectory() as scratch, lock(Path(__file__)):
    _train(Path(scratch))
gc.freeze()
gc.enable()
