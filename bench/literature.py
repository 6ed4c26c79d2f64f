"""The example project against the topics that Young and Johnson published for Twain and Poe.

python bench/literature.py DATA/twain-poe
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from topoi.builds import current_bundle
from topoi.bundle import Bundle
from topoi.matching import diversity
from topoi.project import Project

EXAMPLE = Path(__file__).parents[1] / "examples" / "twain-poe" / "corpus.toml"
TOP, ENOUGH = 10, 4
# From their tables of NMF topics (UBC Wiki, CC BY-NC-SA 3.0).
TWAIN = [
    "time little away came boy day began night people boys",
    "says warn duke right done raft reckon going pretty want",
    "river mississippi water island banks bank current orleans mile boat",
    "pilot boat captain wheel pilots river deck orleans steamer watch",
    "sir knight knights sword horse rode castle came fair worship",
    "association wages dollars pilots pay cents month money cent cost",
    "lord majesty duke mad god england poor servants voice strange",
    "ship passengers sea land board deck steamer pleasant pleasure party",
    "twins knife judge finger uncle case house room court person",
    "city feet years stone ancient church sea old streets walls",
]
POE = [
    "balloon car earth gas surface machine voyage atmosphere ballast elevation",
    "ship wind sea water ocean current coast round hold vessel",
]
# Model-labelled, and apart from what Topoi takes for a name: people who appear in the books.
CHARACTERS = """
    tom sawyer huck huckleberry finn jim becky thatcher sid polly sally silas joe harper injun potter muff
    mary jane susan watson douglas buck wilks peter harvey ben canty hendon miles hugh hugo edward edith
    hertford john arthur merlin launcelot clarence sandy marco dowley morgan marhaus gawaine guenever kay
    sagramor wilson roxy roxana driscoll luigi angelo rowena patsy chambers howard pudd bixby brown stephen
    ritchie blucher dan jack ferguson william george henry dupin legrand jupiter marie roget beauvais
    eustache espanaye pfaall augustus peters parker pym barnard dirk usher ligeia morella berenice eleonora
    fortunato valdemar bedloe wyatt goodfellow pennifeather shuttleworthy maillard scheherazade maelzel
    ellison pompey dammit lalande talbot politian lalage castiglione baldazzar oinos agathos monos una eiros
    charmion smith
"""


def top_words(bundle: Bundle, name: str) -> list[list[str]]:
    model = bundle.models[name]
    return [[model.bags.words[c] for c in model.top_words(topic, TOP)[0]] for topic in range(model.topics)]


def reproduced(bundle: Bundle, name: str, published: list[str]) -> int:
    ours, count = [[word.lower() for word in own] for own in top_words(bundle, name)], 0
    for theirs in published:
        wanted = set(theirs.split())
        closest = max(ours, key=lambda own: len(wanted.intersection(own)))
        shared = len(wanted.intersection(closest))
        count += shared >= ENOUGH
        print(f"{shared:3} shared  article: {theirs}\n{'Topoi:':>20} {' '.join(closest)}")
    return count


def report(bundle: Bundle) -> None:
    for name, published in (("twain-nmf", TWAIN), ("poe-nmf", POE)):
        count = reproduced(bundle, name, published)
        print(f"{name}: {count} of {len(published)} topics share {ENOUGH} or more of {TOP} words\n")
    characters = set(CHARACTERS.title().split())
    for name, model in bundle.models.items():
        named = [[word for word in own if word in characters] for own in top_words(bundle, name)]
        most = max(named, key=len)
        print(
            f"{name}: coherence {model.coherence.mean():.3f}, diversity {diversity(model):.2f}, "
            f"most characters in a topic: {len(most)} {' '.join(most)}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("books", type=Path, help="a folder that holds twain/ and poe/")
    books = parser.parse_args().books
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(EXAMPLE, folder)
        for author in ("twain", "poe"):
            shutil.copytree(books / author, folder / author)
        subprocess.run([Path(sys.executable).with_name("topoi"), "build", folder], check=True)
        report(current_bundle(Project.open(folder)))


if __name__ == "__main__":
    main()
