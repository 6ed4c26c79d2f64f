import bz2
import gzip
import lzma
import random
import subprocess
import sys
import unicodedata

import pytest

from topoi.errors import TopoiError
from topoi_pipeline.readers import limits
from topoi_pipeline.readers.chunking import chunks
from topoi_pipeline.readers.decoding import lines, read_text
from topoi_pipeline.readers.hyphens import join_hyphens

CLEAN = "Größe der Häfen\nÜber „Flüsse“\n"
SAVED = {
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "windows": CLEAN.encode("cp1252"),
    "macintosh": CLEAN.encode("mac-roman"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "nul": CLEAN.replace("der", "d\0er").encode(),
    "decomposed": unicodedata.normalize("NFD", CLEAN).encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_any_way_of_saving_gives_the_clean_text(shelf, form):
    assert shelf.texts({"a.txt": SAVED[form]}) == [CLEAN.strip()]
    assert read_text(shelf.folder / "a.txt") == CLEAN


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_files(shelf, suffix, module):
    packed = module.compress(CLEAN.encode())
    assert shelf.texts({f"a.txt.{suffix}": packed}) == [CLEAN.strip()]
    assert "cannot be unpacked" in shelf.error({f"a.txt.{suffix}": packed[:-9]})


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("shift", range(4))
def test_an_umlaut_or_line_end_at_the_edge_of_a_block(tmp_path, encoding, shift):
    first = "a" * (limits.MB - shift)
    (tmp_path / "a.txt").write_bytes(f"{first}ä\r\nschöne Häfen".encode(encoding))
    assert list(lines(tmp_path / "a.txt")) == [first + "ä", "schöne Häfen"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Die Häfen der Küste sind für größere Schiffe zu flach.", "cp850"),
        ("Přístavy na pobřeží jsou pro větší lodě příliš mělké.", "cp1250"),
        ("Гавани на побережье слишком мелки для больших судов.", "cp1251"),
    ],
)
def test_other_encodings_of_one_byte_a_letter(shelf, text, encoding):
    assert shelf.texts({"a.txt": text.encode(encoding)}) == [text]


@pytest.mark.parametrize("word", ["König", "Brücke", "Straße", "Ägypten", "£5"])
def test_a_single_letter_beyond_ascii(shelf, word):
    text = word + " This is plain text and more of it." * 20
    assert shelf.texts({"a.txt": text.encode("cp1252")}) == [text]


@pytest.mark.parametrize("name", ["a.txt", "a.html"])
def test_the_setting_overrules_guess_and_declaration(shelf, name):
    text = '<meta charset="windows-1252">' * name.endswith("html") + "König"
    assert shelf.texts({name: text.encode("cp850")}, encoding="cp850") == ["König"]


def test_the_setting_holds_for_the_catalogue_and_is_part_of_the_cache_s_key(shelf):
    shelf.write({"a.txt": "König".encode("cp850"), "list.csv": "file,title\na.txt,Brücke".encode("cp850")})
    shelf.corpus(metadata="sources/list.csv")
    corpus = shelf.corpus(metadata="sources/list.csv", encoding="cp850")
    assert (corpus.pages["title"][0].as_py(), corpus.shards[0].texts()[0].as_py()) == ("Brücke", "König")


def test_spaces_at_line_ends(shelf):
    assert shelf.texts({"a.txt": "eins \n \nzwei "}) == ["eins\n\nzwei"]


def test_noisy_ocr_stays_utf_8(shelf):
    assert shelf.texts({"a.txt": "■¬§ ſ»«aͤ ^°°"}) == ["■¬§ ſ»«aͤ ^°°"]


def test_a_file_that_is_not_in_the_set_encoding_is_refused(shelf):
    assert "not sound utf-8" in shelf.error({"a.txt": "Häfen".encode("cp1252")}, encoding="utf-8")


def test_xml_that_is_not_in_the_set_encoding_is_refused_for_that(shelf, alto):
    assert "not sound utf-8" in shelf.error({"a.xml": alto("Häfen").encode("cp1252")}, encoding="utf-8")


def test_reading_plain_text_loads_no_library_of_another_task(tmp_path):
    (tmp_path / "a.txt").write_text("Hafen")
    script = "import atexit, sys, topoi_app.cli as c; atexit.register(lambda: print(*sys.modules)); c.main()"
    run = subprocess.run([sys.executable, "-c", script, "read", tmp_path], capture_output=True, text=True)
    assert '"text":"Hafen"' in run.stdout
    assert {"chardet", "scipy", "markdown_it", "yaml", "tomlkit", "pypdfium2"} & set(run.stdout.split()) == {
        "chardet"
    }


def test_a_missing_word_list(tmp_path):
    with pytest.raises(TopoiError, match=r"stop\.txt does not exist"):
        read_text(tmp_path / "stop.txt")


@pytest.mark.parametrize(
    ("printed", "joined"),
    [
        *((f"Kolo{mark}\nnien", "Kolonien") for mark in "-⸗¬\u00ad="),
        ("Kolo- \n  nien", "Kolonien"),
        ("Voͤl-\nker", "Voͤlker"),
        ("KOLO-\nNIEN", "KOLONIEN"),
        ("Ein-\nund Ausfuhr", "Ein- und Ausfuhr"),
        ("Elsaß-\nLothringen", "Elsaß-Lothringen"),
        ("Elsaß¬\nLothringen", "Elsaß-Lothringen"),
        ("1870-\n71", "1870-71"),
        ("so-\nwie", "sowie"),
        ("hon-\nor and two-\nor three", "honor and two- or three"),
        ("well-known, well-\nknown", "well-known, well-known"),
        ("er kam -\nund ging--\nfort", "er kam -\nund ging--\nfort"),
    ],
)
def test_line_end_hyphens(printed, joined):
    assert join_hyphens(printed) == joined


def test_joining_loses_no_letter():
    chance = random.Random(3)
    for _ in range(2000):
        text = "".join(chance.choices(["Ko", "lo", "und", "7", "-", "¬", "⸗", "\n", " "], k=12))
        assert list(filter(str.isalnum, join_hyphens(text))) == list(filter(str.isalnum, text))


def test_form_feeds_end_pages_and_blank_pages_stay(shelf):
    pages = shelf.pages({"a.txt": "Die Kolo-\n\fnien, alle.\f\fEnde\n\f"})
    assert [(page["id"], page["text"]) for page in pages] == [
        ("a-1", "Die Kolonien,"),
        ("a-2", "alle."),
        ("a-3", ""),
        ("a-4", "Ende"),
    ]


def test_chunks_keep_every_word_and_end_with_sentences_wherever_blocks_end():
    chance = random.Random(4)
    for _ in range(40):
        size = chance.randint(30, 200)
        sentences = ["Wort " * chance.randint(1, 12) + "endet." for _ in range(chance.randint(1, 300))]
        text = "".join(sentence + chance.choice([" ", " ", "\n", "\n\n"]) for sentence in sentences)
        found = list(chunks([text], size))
        assert " ".join(found).split() == text.split()
        assert all(chunk.endswith(".") and len(chunk.split()) <= 1.5 * size for chunk in found)
        assert all(len(chunk.split()) >= size * 2 // 3 for chunk in found[:-1])
        cut = chance.randrange(len(text))
        assert list(chunks([text[:cut], text[cut:]], size)) == found


def test_millions_of_characters_without_a_space(shelf):
    texts = shelf.texts({"a.txt": "x" * 3_000_000})
    assert sum(map(len, texts)) == 3_000_000
    assert max(map(len, texts)) < 50_000


def test_gutenberg_files_lose_their_licence(shelf):
    book = (
        "The Project Gutenberg EBook\n\nTitle: A Long\n   Title\n\nAuthor: A. Writer\n\n"
        "Release Date: May 1, 2008\n\n"
        "*** START OF THIS PROJECT GUTENBERG EBOOK A LONG\nTITLE ***\n\n"
        "Produced by volunteers\n\nOnce upon a time.\n\n"
        "End of Project Gutenberg's A Long Title\n\n*** END OF THIS PROJECT GUTENBERG EBOOK ***\nLicence"
    )
    (page,) = shelf.pages({"74-0.txt": book})
    assert (page["text"], page["title"], page["year"]) == ("Once upon a time.", "A Long Title", None)
    assert page["metadata"] == {"author": ["A. Writer"]}
