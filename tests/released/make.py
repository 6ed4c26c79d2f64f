"""Record what a release stores, so that every later one can be shown to open it.

    python -m tests.released.make TOPOI_COMMAND WORK_FOLDER tests/released/VERSION

Run it once for a release, with that release's command. The text is made up, for this purpose.
"""

import csv
import io
import json
import random
import shutil
import sys
import tarfile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from PIL import Image

from tests import running
from tests.running import serving, topoi
from tests.sharing import PASSWORD, sign_in, user

THEMES = {
    "sea": ("ship ships anchor sailor sailors cargo harbour mast", "London Lisbon", "brave safe"),
    "farm": ("wheat plough barn harvest cattle meadow farmer ox", "Kent Norfolk", "peaceful good"),
    "law": ("judge jury prisoner verdict witness thief court gaol", "Newgate Smith", "cruel guilty"),
    "home": ("woman women child children kitchen cradle wife wives", "Mary Bristol", "happy kind"),
    "trade": ("import imports tariff merchant duty duties price wool", "France Spain", "important rich"),
}
ODD_PAGES = [
    "The anti-slavery meeting filled the hall, and an antislavery paper was sold at the door.",
    "A sailor wrote भारत on his chest and 中国人民 on his arm.",
    "",
]
SETTINGS = """title = "Harbour Gazette"
language = "en"
sources = ["pages.csv", "letters"]
metadata = "catalogue.csv"
facets = ["town", "copies"]

[models.nouns]
topics = 5
iterations = 200
seed = {seed}

[models.entities]
vocabulary = "entities"
topics = 4
iterations = 200
"""


def text(rng, sentences):
    themes, written = rng.choices(list(THEMES), k=2), []
    for _ in range(sentences):
        nouns, names, qualities = (words.split() for words in THEMES[rng.choice(themes)])
        a, b, c = rng.choices(nouns, k=3)
        written.append(f"The {a} and the {b} of {rng.choice(names)} were {rng.choice(qualities)} to the {c}.")
    return " ".join(written)


def write_sources(folder):
    """A table without ids, one of whose columns is called like a filter, and a letter cut into chunks."""
    rng, rows = random.Random(1), []
    for issue in range(24):
        described = [f"issue-{issue}", f"{1850 + issue}-03-01", ("Deal", "Hull")[issue % 2], 100 + issue % 3]
        rows += [[*described, "", text(rng, rng.randint(3, 9))] for _ in range(5)]
    rows[0][4] = "scan.png"
    rows += [["extra", "1874-03-01", "Deal", 100, "", each] for each in [*ODD_PAGES, rows[7][5]]]
    (folder / "letters").mkdir(parents=True)
    with (folder / "pages.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["volume", "date", "town", "Copies", "image", "text"], *rows])
    (folder / "letters/captain.txt").write_text(text(rng, 80), encoding="utf-8")
    (folder / "catalogue.csv").write_text(
        "file,title,date,town\ncaptain.txt,The captain's letter,1861,Deal\n"
    )
    Image.new("L", (20, 30), 128).save(folder / "scan.png")


def post(portal, address, params=None, **form):
    reply = portal.post(address, params=params, data=form)
    assert reply.ok, reply.text
    return reply


def save_everything(portal, name):
    """One of each kind of saved thing. Returns the question that was judged, and a finding's id."""
    build, topic = (
        portal.api("corpus")["build"],
        portal.api("suggest", seeds="ship")["candidates"][0]["topic"],
    )
    asked = {"concept": f"ship,sailor,{topic}", "off": "ships", "build": build, "filter": "town:Deal"}
    post(portal, "workspace/saved", asked, part="concept0", name=f"The sea, by {name}")
    post(portal, "workspace/saved", asked, part="filters", name=f"Deal, by {name}")
    post(portal, "workspace/saved", {"filter": "copies:101"}, part="filters", name=f"Print run, by {name}")
    for page in portal.ids()[3::40]:
        post(portal, "workspace/bookmarks", {"page": page}, note=f"{name} on {page}")
    post(portal, "labels", made_in=build, topic=topic, text=f"Seafaring, by {name}")
    pooled = portal.api("evaluate", concept="judge,jury")["pages"][:6]
    judgements = {page["id"]: number % 3 != 2 for number, page in enumerate(pooled)}
    portal.post("api/evaluate?concept=judge,jury", json={"judgements": judgements}).raise_for_status()
    portal.post("api/lessons", json={"concept": "judge,jury", "judgements": judgements}).raise_for_status()
    groups = {"concept": "woman,child", "a": "town:Deal", "b": "town:Hull"}
    post(portal, "findings", groups, view="compare", title=f"Families, by {name}", note="Compare the towns.")
    found = post(portal, "findings", {"q": "anchor"}, view="search", title=f"Anchors, by {name}")
    return found.url.rpartition("/")[2]


def save_zip(content, path):
    """Less Plotly's script, which is large and never verified."""
    with ZipFile(io.BytesIO(content)) as given, ZipFile(path, "w", ZIP_DEFLATED) as kept:
        for name in given.namelist():
            kept.writestr(name, b"".join(given.read(name).partition(b'<script id="plotly">')[:2]))


def record(portal):
    """What a later release must still answer."""
    topics = portal.api("topics", words=10)["topics"]
    named = [f"nouns:{number}" for number in range(5)] + ["nouns:0,entities:1"]
    pages = (portal.api(f"pages/{page}") for page in portal.ids())
    return {
        "corpus": portal.api("corpus"),
        "pages": {page["id"]: page["text"] for page in pages},
        "topics": {topic["id"]: topic["words"] for topic in topics},
        "paper": {concept: portal.ids(concept=concept, rank="paper") for concept in named},
        "workspace": portal.api("workspace"),
        "labels": portal.api("labels"),
        "qrels": portal.get("evaluate/qrels", params={"concept": "judge,jury"}).text,
        "intrusion": portal.api("models")["precision"],
    }


def main(command, folder, target):
    running.TOPOI = command
    folder, target = Path(folder), Path(target)
    write_sources(folder)
    (folder / "corpus.toml").write_text(SETTINGS.format(seed=1))
    topoi("build", folder)
    with serving(folder) as portal:
        save_everything(portal, "nobody")
    (folder / "corpus.toml").write_text('access = "accounts"\n' + SETTINGS.format(seed=2))
    topoi("build", folder)
    assert not user("add", folder, "reader", typed=PASSWORD).returncode
    target.mkdir(parents=True)
    with serving(folder) as portal:
        sign_in(portal, "reader")
        finding = save_everything(portal, "reader")
        build = portal.api("corpus")["build"]
        post(portal, "labels", made_in=build, topic="entities:3", hidden="true")
        puzzle = portal.api("intrusion", model="nouns")["next"]
        post(portal, "intrusion", made_in=build, number=puzzle["number"], chosen=puzzle["words"][0])
        post(portal, f"workspace/findings/{finding}/share", shared="true")
        for each in portal.api("workspace")["findings"]:
            name = each["title"].partition(",")[0].lower()
            save_zip(portal.get(f"findings/{each['id']}.zip").content, target / f"{name}.zip")
        (target / "answers.json").write_text(json.dumps(record(portal), ensure_ascii=False), encoding="utf-8")
    topoi("backup", folder, "--to", target / "backup.tar.gz")
    shutil.rmtree(folder / ".topoi")
    with tarfile.open(target / "project.tar.gz", "w:gz") as archive:
        for path in [folder / "corpus.toml", folder / "builds", *folder.glob("workspace.sqlite*")]:
            archive.add(path, path.name)


if __name__ == "__main__":
    main(*sys.argv[1:])
