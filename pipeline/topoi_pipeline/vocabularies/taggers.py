"""spaCy's models, fetched once from conda-forge into the user's cache."""

import sys
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from topoi.downloads import unpack
from topoi.errors import TopoiError
from topoi.files import replacing, scratch_folder
from topoi.locks import lock
from topoi.paths import downloads

if TYPE_CHECKING:
    from spacy.language import Language

VERSION = "3.8.0"
# Finds names in many languages, and knows no parts of speech.
_MULTILINGUAL = "xx_ent_wiki_sm"
_MEDIUM = "ca da el es fi fr hr it ja lt mk nb nl pl pt ro sl sv"
_MODELS = {
    "de": "de_core_news_sm",
    "en": "en_core_web_sm",
    "ko": "ko_core_news_lg",
    "no": "nb_core_news_md",
    "zh": "zh_core_web_sm",
    **{language: f"{language}_core_news_md" for language in _MEDIUM.split()},
}


def has_tagger(language: str) -> bool:
    """Whether parts of speech can be told apart in this language."""
    return language in _MODELS


def model_name(language: str) -> str:
    return f"{_MODELS.get(language, _MULTILINGUAL)}-{VERSION}"


def fetch(language: str) -> Path:
    """The folder of the language's model. It appears whole or not at all."""
    name = model_name(language)
    folder = downloads() / name
    if folder.exists():
        return folder
    with lock(Path(f"{folder}.lock")):
        if not folder.exists():
            print(f"Fetching spaCy's model {name} into {folder} (once).", file=sys.stderr)
            try:
                with replacing(folder) as draft:
                    _download(name, draft)
            except Exception as error:  # rattler's errors share no base class
                raise TopoiError(
                    f"spaCy's model {name} could not be fetched from conda-forge "
                    f"({' '.join(str(error).split())}); check the network, or copy that model to {folder}."
                ) from error
    return folder


def _download(name: str, target: Path) -> None:
    module = name.removesuffix(f"-{VERSION}")
    with scratch_folder(downloads()) as package:
        unpack(f"spacy-model-{module}=={VERSION}", package)
        (package / "site-packages" / module / name).rename(target)


@cache
def lean(language: str, names: bool) -> "Language":
    """Without what `network` has no use for, which would take most of its time."""
    from spacy import attrs

    nlp: Any = load(language, names)
    needed = attrs.NORM, attrs.PREFIX, attrs.SUFFIX, attrs.SHAPE, attrs.LOWER, attrs.IS_SPACE
    nlp.vocab.lex_attr_getters = {name: nlp.vocab.lex_attr_getters[name] for name in needed}
    if nlp.has_pipe("attribute_ruler"):
        ruler = nlp.get_pipe("attribute_ruler")
        # Tokens come to it without their neighbours.
        rules = [
            rule
            for rule in ruler.patterns
            if "POS" in rule["attrs"] and all(len(tokens) == 1 for tokens in rule["patterns"])
        ]
        ruler.clear()
        ruler.add_patterns(rules)
    return nlp


def load(language: str, names: bool) -> "Language":
    """The parts of the model that find names, or else those that find parts of speech."""
    import spacy
    from spacy.pipeline import TrainablePipe
    from thinc.api import NumpyOps

    folder = fetch(language)
    config = spacy.util.load_config(folder / "config.cfg")
    wanted = {"ner"} if names else {"tok2vec", "tagger", "morphologizer", "attribute_ruler"}
    if "Listener" in config["components"]["ner"]["model"]["tok2vec"]["@architectures"]:
        wanted.add("tok2vec")
    unwanted = [part for part in config["nlp"]["pipeline"] if part not in wanted]
    # The tokenisers for Chinese, Japanese and Korean need further packages; spaces will do here.
    plain = {"@tokenizers": "spacy.Tokenizer.v1"}
    skipped = unwanted if config["nlp"]["tokenizer"] == plain else [*unwanted, "tokenizer"]
    config["nlp"]["tokenizer"] = plain
    nlp = spacy.util.load_model_from_config(config, exclude=unwanted).from_disk(folder, exclude=skipped)
    # NumPy multiplies matrices about twice as fast as the library that spaCy brings.
    operations = NumpyOps(use_blis=False)
    for _, part in nlp.pipeline:
        for layer in part.model.walk() if isinstance(part, TrainablePipe) else ():
            layer.ops = operations
    return nlp
