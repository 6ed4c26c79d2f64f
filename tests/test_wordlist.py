import pyarrow as pa

from pipeline.annotate import tokenise
from pipeline.wordlist import word_list


def test_only_telling_words_can_become_related_words():
    pages = ["Ohne Thäler 1871 und"] * 2 + ["ohne Tal 1871 x selten"] + ["Wald"] * 7
    found = word_list(tokenise(pa.array(pages)), "de")
    offered = set(found.page_stems.indices)
    keys = found.keys.to_pylist()
    assert {key["key"] for key in keys if key["stem_number"] in offered} == {"tal", "thäler"}
    assert {key["key"]: (key["spelling"], key["count"]) for key in keys}["ohne"] == ("Ohne", 3)
