import random
import re
from collections import Counter
from itertools import count, pairwise

import pytest

from tests.pipeline.readers.tei.encoded import SENT, document

ELEMENTS = """div|div type="letter"|div type="regest"|div type="translation"|div type="notes"|p|p|head
dateline|opener|closer|signed|sp who="#a"|u|seg|l|note|note place="foot"|note type="editorial"
note xml:id="n1"|note target="#x"|note target=""|ref target="#n1"|seg xml:id="x"|persName|persName ref="#a"
placeName|name
rs type="person"|surname|del|add|fw|listPerson|person xml:id="a"|listBibl|bibl|date when="1799-06-05"|date|w
figure|desc|gap|address|floatingText|text|argument|hi|c|zone|surface""".replace("\n", "|").split("|")
BREAKS = ['<pb n="3"/>', "<pb/>", '<pb ed="b"/>', "<lb/>", "<app/>", "<choice/>", '<ptr target="#n1 #n1"/>']
TABLES = [{}, {"unit": "u | sp | p"}, {"unit": "//pb"}, {"unit": "/TEI", "skip": "l", "keep": "note | fw"}]


def markup(rng, numbers, depth):
    parts = []
    for _ in range(rng.randint(1, 4)):
        name = rng.choice(ELEMENTS)
        inner = markup(rng, numbers, depth - 1) if depth and name != "w" else f" w{next(numbers)}x "
        parts += [f"<{name}>{inner}</{name.split()[0]}>", rng.choice(["", f" w{next(numbers)}x ", *BREAKS])]
    return "".join(parts)


@pytest.mark.parametrize("seed", range(8))
def test_in_any_markup_each_word_is_either_counted_or_set_apart_once(shelf, seed):
    rng, files = random.Random(seed), {}
    for number in range(25):
        body = f"<p>first</p>{markup(rng, count(), 3)}"
        files[f"{number}.xml"] = document(body, **rng.choice([{}, {"profile": SENT}, {"source": "<p/>"}]))
    found = {name: Counter() for name in files}
    for page in shelf.pages(files, chunk_words=20, tei=TABLES[seed % len(TABLES)]):
        texts = [page["text"], *(aside["text"] for aside in page["asides"] or ())]
        found[f"{page['volume']}.xml"].update(re.findall(r"w\d+x", " ".join(texts)))
        edges = [
            0,
            *(name[edge] for name in page["tagged"] or () for edge in ("start", "end")),
            len(texts[0]),
        ]
        assert all(one <= other for one, other in pairwise(edges))
        assert all((aside["at"] or 0) <= len(texts[0]) for aside in page["asides"] or ())
        assert not re.search("[\x00-\x08\x1e]", " ".join(texts))
    for name, text in files.items():
        assert found[name] == Counter(re.findall(r"w\d+x", text)), text
