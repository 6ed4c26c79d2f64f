from topoi.corpus import Aside, Date, Page, Tagged, Volume, text_column
from topoi_pipeline.readers import READERS
from topoi_pipeline.readers.source import Leaf, Options, chunked


def test_how_a_page_was_read_comes_through_the_cache(shelf, monkeypatch):
    volume = Volume("v", date=Date(1871, 1871), dated_by="the seal")
    asides = (Aside("commentary", "Her sister's friend.", 3), Aside("commentary", "Lost."))
    pages = [
        Page("v-1", volume, "1", "Ida left.", article=True, asides=asides, tagged=(Tagged(0, 3, "person"),)),
        Page("v-2", volume, "2", "Rain."),
    ]
    monkeypatch.setitem(READERS, "text", (lambda *_: iter(pages), ".txt"))
    shelf.write({"v.txt": "x"})
    corpus = shelf.corpus()
    assert corpus.pages.select(["article", "dated_by", "left_out"]).to_pydict() == {
        "article": [True, False],
        "dated_by": ["the seal"] * 2,
        "left_out": [[("commentary", 5)], None],
    }
    (shard,) = corpus.shards
    assert shard.tagged().to_pylist() == [[pages[0].tagged[0]._asdict()], None]
    assert text_column(shard.path, "asides").to_pylist() == [[one._asdict() for one in asides], None]


def test_a_sections_asides_are_on_one_of_its_chunks():
    head = Aside("running heads", "A Voyage North")
    pages = list(chunked(Volume("v"), [Leaf("Rain fell. " * 50, asides=(head,))], Options(chunk_words=20)))
    assert len(pages) > 2
    assert [aside for page in pages for aside in page.asides] == [head]
