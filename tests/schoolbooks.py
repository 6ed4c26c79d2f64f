"""A made-up corpus of German schoolbooks in which the right answers are known.

Planted: boys' books treat war more than girls' books. Colonies depend on the decade alone, but geography
books are mostly late, so that they seem to differ. Rom has two senses. No book is from 1875.
"""

import json
import random

THEMES = {
    "war": (
        "Krieg Schlacht Heer Soldaten Kanonen General Feldzug Armee Truppen Festung",
        "Napoleon Blücher Leipzig Frankreich",
        "blutig grausam feindlich tapfer",
    ),
    "asia": (
        "Seide Tee Reis Porzellan Pagode Mandarin Bambus Dschunke Opium Tempel",
        "China Japan Asien Peking",
        "fleißig höflich geschickt kunstvoll",
    ),
    "colonies": (
        "Kolonie Kolonien Plantage Kautschuk Missionar Karawane Elfenbein Palmen Kakao Savanne",
        "Afrika Kamerun Togo Sansibar",
        "fruchtbar reich gefährlich ungesund",
    ),
    "antiquity": (
        "Senat Konsul Legion Republik Forum Tribun Patrizier Provinz Triumph Sklaven",
        "Rom Karthago Hannibal Cäsar",
        "stolz mächtig ruhmreich edel",
    ),
    "popes": (
        "Papst Bischof Kirche Bann Kardinal Konzil Kloster Ablass Pilger Mönch",
        "Rom Gregor Canossa Avignon",
        "fromm heilig demütig gütig",
    ),
    "farming": (
        "Acker Weizen Ernte Pflug Bauer Scheune Roggen Wiese Vieh Mühle",
        "Pommern Sachsen Bayern Holstein",
        "friedlich gesund ruhig zufrieden",
    ),
}
MISREAD = {"Asien": "Aslen", "Porzellan": "Porzcllan"}
HOSTILE = '<script>alert(1)</script> {!xmlparser v=x} ${user.home} "quoted" =1+1'
GAP_YEAR = 1875
SETTINGS = """
title = "Schulbücher <b>&</b>"
language = "de"
sources = ["pages.jsonl"]
facets = ["School", "subject", "title", "year"]

[models.nouns]
vocabulary = "nouns"
topics = 8
iterations = 200

[models.entities]
vocabulary = "entities"
topics = 6
iterations = 200

[models.sentiment]
vocabulary = "lexicon"
topics = 6
iterations = 200
"""


def sentence(rng, theme):
    nouns, names, qualities = (words.split() for words in THEMES[theme])
    words = [rng.choice(nouns), rng.choice(nouns), rng.choice(names), rng.choice(nouns)]
    a, b, name, c = (MISREAD[word] if word in MISREAD and rng.random() < 0.05 else word for word in words)
    forms = [
        f"Die {a} und der {b} von {name} waren",
        f"In {name} ist das {a} mit dem {b} sehr",
        f"Das {a} kam nach {name} und war wie der {b}",
    ]
    return f"{rng.choice(forms)} {rng.choice(qualities)} bei der {c}."


def text(rng, themes, sentences):
    return " ".join(sentence(rng, rng.choice(themes)) for _ in range(sentences))


def pages(seed=1, volumes=160):
    """Rows as a table has them, with the planted `themes` of each page."""
    rng, rows = random.Random(seed), []
    for number in range(volumes):
        year = rng.choice([year for year in range(1870, 1890) if year != GAP_YEAR])
        school = ("Knaben", "Mädchen")[number % 2]
        late = year >= 1880
        volume = {
            "volume": f"v{number}",
            "title": f"Buch {''.join(rng.choices('bcdfghklmnprstw', k=9))}",
            "year": None if number % 40 == 39 else year,
            "school": None if number % 20 == 18 else school,
            "subject": "Geographie" if rng.random() < (0.85 if late else 0.15) else "Geschichte",
        }
        weights = dict.fromkeys(THEMES, 1.0) | {
            "war": 2.5 if school == "Knaben" else 0.5,
            "colonies": 3 if late else 0.2,
        }
        for page in range(1, 9):
            themes = rng.choices(list(weights), list(weights.values()), k=rng.choice([1, 1, 2]))
            body = text(rng, themes, rng.choice([1, 3, 6, 10, 40]))
            rows.append(
                volume
                | {
                    "id": f"v{number}-{page}",
                    "page": str(page),
                    "text": body,
                    "themes": " ".join(sorted(set(themes))),
                }
            )
    reprinted = text(rng, ["asia"], 20)
    special = {
        "first-printing": {"text": reprinted, "year": 1871},
        "second-printing": {"text": reprinted, "year": 1881},
        "old/spelling?": {
            "text": "Ein Theil der Cultur: Muͤhle und Kloſter der Voͤlkeꝛ.",
            "url": "https://example.org/7",
        },
        "blank": {"text": ""},
        "hostile": {
            "text": f"{HOSTILE} Der Krieg, ein Défilée.",
            "title": HOSTILE,
            "subject": HOSTILE,
            "url": "javascript:alert(1)",
        },
    }
    return rows + [
        {"id": name, "volume": name, "page": "1", "year": 1872, "themes": ""} | row
        for name, row in special.items()
    ]


def write_project(folder, rows=None, settings=SETTINGS):
    folder.mkdir(parents=True, exist_ok=True)
    lines = (
        json.dumps({k: v for k, v in row.items() if k != "themes"}, ensure_ascii=False)
        for row in rows or pages()
    )
    (folder / "pages.jsonl").write_text("\n".join(lines), encoding="utf-8")
    (folder / "corpus.toml").write_text(settings, encoding="utf-8")
    return folder
