import re

import pyarrow as pa

from topoi.corpus import Tagged
from topoi.model_settings import VocabularySettings
from topoi.names import Correction
from topoi_pipeline.annotate.tokens import tokenise
from topoi_pipeline.vocabularies.edited_names import from_tags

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


def found_on(vocabularies, pages, language, **options):
    """For each page, its names with their kinds and counts."""
    names = vocabularies(pages, language, **options).names().corrected([], language)
    return [
        {names.ids[n]: count for n, count in enumerate(row) if count}
        for row in names.counts.toarray().tolist()
    ]


def test_a_kind_follows_the_page_in_english(vocabularies):
    places = ["The court sat in Washington.", "He lives in Bristol, and she lives near Bristol."] * 3
    pages = [
        "Then President Washington spoke, and everyone thanked Washington.",
        "Then President Washington returned to Washington.",
        "I asked Mr. Bristol, who lives in Bristol.",
        "I saw Mr. Brown at the door, and I know that Brown took it to Oxford-street.",
        "It was sold to Charlotte Green, and taken to Charlotte-street.",
    ]
    assert found_on(vocabularies, places + pages, "en")[4:] == [
        {"place:Washington": 1},
        {"place:Bristol": 2},
        {"person:Washington": 2},
        {"person:Washington": 1, "place:Washington": 1},
        {"person:Bristol": 1, "place:Bristol": 1},
        {"person:Brown": 2, "place:Oxford-street": 1},
        {"person:Charlotte Green": 1, "place:Charlotte-street": 1},
    ]


def test_a_kind_follows_the_page_in_german(vocabularies):
    places = ["Er wohnt in Oldenburg und reist nach Italien.", "Sie blieb in Oldenburg."] * 2
    pages = [
        "Darauf sprach Dr. Oldenburg, und alle lobten Oldenburg.",
        "Man gab dem Kaiser Italien zurück.",
        "Nach ihm redete Abg. Hitze über die Hitze des Sommers.",
    ]
    assert found_on(vocabularies, places + pages, "de")[3:] == [
        {"place:Oldenburg": 1},
        {"person:Oldenburg": 2},
        {"place:Italien": 1},
        {"person:Hitze": 1},
    ]


def test_german_nouns_and_misreadings_are_no_names(vocabularies):
    pages = [
        "Man handelt mit Kaffee, Kakao und Zucker. Hafer kostet 4 Mark, Spiritus 9 Mark. Telephon 12.",
        "Gesternwurde derVertrag in Berlin geschlossen. (Beifal.) Jnhaber ist krank.",
    ]
    assert found_on(vocabularies, pages, "de") == [{}, {"place:Berlin": 1}]


def test_a_german_name_that_is_also_a_noun_counts_only_where_it_is_a_name(vocabularies):
    pages = [
        "Darauf kam Ernst in das Haus, und alle grüßten Ernst.",
        "Es war blutiger Ernst, und er sprach mit tiefem Ernst.",
        "Er bekam 4 Mark Tagegelder ausgezahlt. Hafer kostet 4 Mark, Spiritus 9 Mark.",
    ]
    assert found_on(vocabularies, pages, "de") == [{"person:Ernst": 2}, {}, {}]


def test_a_stray_german_forename_is_no_name(vocabularies):
    pages = ["Auch Gretel war dabei.", "Es zahlte Willibald Baruchsohn die Miete."]
    assert found_on(vocabularies, pages, "de") == [{}, {"person:Willibald Baruchsohn": 1}]


def test_german_descriptions_are_no_names(vocabularies):
    pages = [
        "Er wohnt im Norden Deutschlands, denn er lebt gern in Deutschland.",
        "Darauf verbot die russische Regierung die sozialdemokratische Partei.",
        "Man verbot auch diekommunistische Partei.",
    ]
    assert found_on(vocabularies, pages, "de") == [
        {"place:Deutschland": 2},
        {"organisation:Sozialdemokratische Partei": 1},
        {},
    ]


def test_rulers_keep_their_numbers_and_epithets(vocabularies):
    pages = [
        "Damals regierte Ludwig XIV. in Frankreich, wie einst Karl der Große.",
        "Das Heer Ludwigs XIV. war größer als das Karls des Großen, sagte Ludwig XVI. später.",
    ]
    rulers = {"person:Ludwig XIV": 1, "person:Karl der Große": 1}
    assert found_on(vocabularies, pages, "de") == [
        rulers | {"place:Frankreich": 1},
        rulers | {"person:Ludwig XVI": 1},
    ]


def test_a_model_of_places_counts_no_namesakes(totals):
    pages = ["The court sat in Washington.", "It stayed in Washington.", "Then President Washington spoke."]
    assert totals(pages, "en", vocabulary="entities", kinds=["place"]) == {"Washington": 2}
    assert totals(pages, "en", vocabulary="entities") == {"Washington": 3}


def test_models_obey_corrections_and_the_bundles_names_stay_as_found(vocabularies):
    corrections = [
        Correction("place:Spanien", "place:Frankreich"),
        Correction("place:China", None),
        Correction("person:Napoleon", "place:Napoleon"),
    ]
    corrected = vocabularies(GERMAN, corrections=corrections)
    places = corrected.bags(VocabularySettings(vocabulary="entities", kinds=["place"]))
    counts = dict(zip(places.words, places.counts.sum(axis=0).tolist(), strict=True))
    assert counts == {"Frankreich": 3, "Napoleon": 3, "Berlin": 2, "Vereinigte Staaten": 2}
    assert places.words[places.forms["spanien"]] == "Frankreich"
    assert "Napoleon" in corrected.bags(VocabularySettings(vocabulary="words", drop_names=True)).words
    assert corrected.names().table == vocabularies(GERMAN).names().table


def edition(*volumes):
    """Options for pages whose tags are written [text|kind|key|name]."""
    texts, tagged, ids = [], [], []
    for number, pages in enumerate(volumes):
        for page in pages:
            text, tags = "", []
            for at, part in enumerate(re.split(r"\[(.*?)\]", page)):
                spelt, *about = part.split("|")
                if at % 2:
                    tags.append(Tagged(len(text), len(text) + len(spelt), *about))
                text += spelt
            tagged += [(len(texts), text, tags)] * bool(tags)
            texts.append(text)
            ids.append(str(number))
    return texts, from_tags(tagged, pa.array(ids), tokenise(pa.array(texts)))


def test_editors_tags_are_the_names(vocabularies):
    letters = [
        "№ ½ – Lieber [Hugo|person|pmb11740|Hofmannsthal, Hugo von]s Brief kam aus [Iſchl|place|pmb100].",
        "[Loris|person|pmb11740|Hofmannsthal, Hugo von] war in [Bad Ischl|place|pmb100], nie in Berlin.",
        "In [Ischl|place|pmb100] traf ich [Müller|person|pmb200] und einen anderen [Müller|person|pmb300].",
    ]
    others = [
        ["[Anna|person|#p1] blieb in Berlin."],
        ["[Otto|person|#p1] kam."],
        ["Napoleon zog nach Berlin."],
    ]
    pages, edited = edition(letters, *others)
    assert found_on(vocabularies, pages, "de", edited=edited) == [
        {"person:Hugo von Hofmannsthal": 1, "place:Ischl": 1},
        {"person:Hugo von Hofmannsthal": 1, "place:Ischl": 1},
        {"person:Müller": 1, "person:Müller (pmb300)": 1, "place:Ischl": 1},
        {"person:Anna": 1},
        {"person:Otto": 1},
        {"person:Napoleon": 1, "place:Berlin": 1},
    ]


def test_a_few_tags_displace_only_what_they_cover(vocabularies):
    pages, edited = edition(
        ["Von Hrn. [Perkins|person|pers0001|Perkins, Jacob].", *["Auch Napoleon kam."] * 9]
    )
    expected = [{"person:Jacob Perkins": 1}, *[{"person:Napoleon": 1}] * 9]
    assert found_on(vocabularies, pages, "de", edited=edited) == expected
