from topoi.model_settings import VocabularySettings

GERMAN = [
    "Im Frühjahr zog Napoleon mit einem Heer nach Spanien, und die Stadt brannte.",
    "Nach der Niederlage Napoleons kehrte der König Friedrich Wilhelm nach Berlin zurück.",
    "Damals regierte Friedrich Wilhelm in Berlin, während Napoleon in Frankreich herrschte.",
    "Die Vereinigten Staaten trieben Handel mit China, und eine Kirche stand am Wege.",
    "Aus den Vereinigten Staaten kam ein Schiff, das die Häfen Chinas und Frankreichs besuchte.",
]
ENGLISH = [
    "In that year Abraham Lincoln spoke in New York about the railroad.",
    "The people of New York trusted Lincoln, and the Senate followed.",
    "Later President Lincoln sent a minister to China.",
]
STORY = [
    '"Come to the river," said Tom. The king and the duke followed Huck down to the raft.',
    '"No," said Huck. Then Tom and Aunt Polly went to live in Missouri near the river.',
    "We saw that Aunt Polly was born in Missouri, and so was Tom.",
]


def test_german_names_are_whole_and_in_their_basic_form(totals):
    assert totals(GERMAN, vocabulary="entities") == {
        "Napoleon": 3,
        "Friedrich Wilhelm": 2,
        "Vereinigte Staaten": 2,
        "Berlin": 2,
        "China": 2,
        "Frankreich": 2,
        "Spanien": 1,
    }


def test_every_spelling_leads_to_its_name(bags):
    found = bags(GERMAN, vocabulary="entities")
    seeds = "napoleons", "vereinigten staaten", "vereinigte staaten"
    assert [found.words[found.forms[seed]] for seed in seeds] == ["Napoleon", *["Vereinigte Staaten"] * 2]


def test_a_model_joins_a_full_name_to_its_surname_and_the_page_view_does_not(vocabularies, totals):
    found = totals(ENGLISH, "en", vocabulary="entities")
    assert found == {"Lincoln": 3, "New York": 2, "Senate": 1, "China": 1}
    names = vocabularies(ENGLISH, "en").names()
    first_page = {row["word"]: row["kind"] for row in names.table.take(names.counts[[0]].indices).to_pylist()}
    assert first_page == {"Abraham Lincoln": "person", "New York": "place"}


def test_kinds(totals):
    assert set(totals(ENGLISH, "en", vocabulary="entities", kinds=["place"])) == {"New York", "China"}


def test_the_admins_names_are_found_in_any_inflection(bags, tmp_path):
    (tmp_path / "names.csv").write_text(
        "Name;Art\nGoldene Horde;Organisation\nEssen;Ort\nKarl der Große;Person\n"
    )
    pages = [
        "Der goldenen Horde gab Karl der Große nichts zu essen.",
        "Zur Zeit Karls des Großen lag Essen fern.",
    ]
    found = bags(pages, names=["names.csv"], vocabulary="entities")
    counts = found.counts.sum(axis=0).tolist()
    assert set(zip(found.words, found.kinds, counts, strict=True)) == {
        ("Goldene Horde", "organisation", 1),
        ("Essen", "place", 1),
        ("Karl der Große", "person", 2),
    }


def test_drop_names_removes_persons_and_nothing_else(totals):
    kept = totals(STORY, "en", vocabulary="words", drop_names=True)
    assert totals(STORY, "en", vocabulary="words").keys() - kept.keys() == {"Tom", "Huck", "Polly"}


def test_a_language_without_a_model_of_its_own_has_names(vocabularies):
    pages = ["Václav Havel se narodil v Praze a navštívil Berlín.", "Potom Václav Havel odjel."]
    assert "Václav Havel" in vocabularies(pages, "cs").bags(VocabularySettings(vocabulary="entities")).words
