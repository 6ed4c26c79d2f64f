import random

import pytest

from tests.teaching import ROM, is_popes, stored, taught, teach


@pytest.fixture(scope="module")
def truth(rows):
    return is_popes(rows)


@pytest.fixture(scope="module")
def popes(portal, truth):
    return taught(portal, truth, 8)


def f1(found, truth):
    return 2 * sum(truth[page] for page in found) / (len(found) + sum(truth.values()))


def test_teaching_tells_one_sense_of_a_word_from_the_other(portal, truth, popes):
    assert f1(portal.ids(concept=ROM), truth) < 0.75 < 0.95 < f1(portal.ids(concept=popes["concept"]), truth)
    weights = {each["word"]: each["weight"] for each in popes["lesson"]["words"]}
    assert weights["Papst"] > 0 > weights["Legion"]
    assert popes["settled"] and not taught(portal, truth, 2)["settled"]


def test_what_changed_is_the_difference_between_two_lessons(portal, truth):
    first = taught(portal, truth, 1)
    second = teach(portal, first["concept"], {page["id"]: truth[page["id"]] for page in first["pages"]})
    before, after = (set(portal.ids(concept=each["concept"])) for each in (first, second))
    assert (second["matches"], second["gained"], second["lost"]) == (
        len(after),
        len(after - before),
        len(before - after),
    )
    assert before != after and not {page["id"] for page in second["pages"]} & set(
        stored(portal, second["concept"])
    )


def test_it_is_a_concept_like_any_other(portal, popes):
    concept, total = popes["concept"], popes["matches"]
    chart = portal.api("timeline", concept=concept)
    assert (
        sum(each["matches"] for each in chart["bins"]) + portal.total(concept=concept, filter="year:")
        == total
    )
    assert portal.total(concept=concept.partition(",")[2]) == total
    both = portal.api("search", concept=[concept, "Krieg"], rows=1000)
    assert {hit["id"] for hit in both["hits"]} == set(portal.ids(concept=concept)) & set(
        portal.ids(concept="Krieg")
    )
    for hit in both["hits"]:
        assert hit["score"] == pytest.approx(
            2 / sum(1 / each["evidence"] for each in hit["reasons"]), rel=1e-4
        )
    assert all(hit["reasons"][0]["words"] for hit in both["hits"]) and both["hits"]
    assert (
        "only in the ranking by words and topics"
        in portal.api("search", concept=concept, rank="keywords")["notices"][0]
    )


def test_a_judged_page_keeps_its_verdict_however_odd(portal, truth, popes):
    found = portal.ids(concept=popes["concept"])
    farming = next(page for page in portal.ids(concept="Pflug") if not truth[page])
    reply = teach(portal, popes["concept"], {found[0]: False, farming: True, "blank": True})
    now = portal.ids(concept=reply["concept"])
    assert found[0] not in now and {farming, "blank"} <= set(now)


def test_a_lesson_never_changes_and_depends_on_its_judgements_alone(portal, truth):
    first = taught(portal, truth, 2)
    before, page = portal.ids(concept=first["concept"]), first["pages"][0]["id"]
    branches = [teach(portal, first["concept"], {page: said})["concept"] for said in (True, False, "unsure")]
    assert [stored(portal, each)[page] for each in branches] == ["yes", "no", "unsure"]
    undone = teach(portal, branches[0], {page: None})["concept"]
    shuffled = random.Random(1).sample(list(stored(portal, first["concept"])), 20)
    anew = teach(portal, ROM, {page: truth[page] for page in shuffled})["concept"]
    assert all(portal.ids(concept=each) == before for each in (first["concept"], branches[2], undone, anew))


def test_a_struck_word_plays_no_part(portal, popes):
    word = popes["lesson"]["words"][0]
    lesson = portal.api("teach", concept=f"{popes['concept']},~{word['key']}")["lesson"]
    assert lesson["words"] and word["word"] not in {each["word"] for each in lesson["words"]}


def test_pages_come_from_the_sub_collection_and_keywords_become_seeds(portal):
    reply = portal.api("teach", q="Papst OR Bischof -Legion", filter="school:Knaben")
    assert reply["concept"] == "Papst,Bischof"
    assert [page["metadata"]["school"] for page in reply["pages"]] == [["Knaben"]] * 10


def test_the_pages_that_taught_it_do_not_flatter_it_in_an_evaluation(portal, popes):
    run = portal.get("evaluate/runs/taught", params={"concept": popes["concept"]}).text.splitlines()
    assert run and not {line.split()[2] for line in run} & set(stored(portal, popes["concept"]))


@pytest.mark.parametrize(
    ("sent", "status", "said"),
    [
        ({"concept": ROM, "judgements": {"nowhere": True}}, 404, "no page “nowhere”"),
        ({"concept": "Rom,lesson:a0"}, 404, "no lesson “a0”"),
        ({"concept": "Rom,lesson:a0,lesson:a1"}, 400, "one lesson"),
        ({"concept": "-Rom"}, 400, "Only a concept with seeds"),
        ({"concept": ""}, 400, "Only a concept with seeds"),
        ({"concept": ROM, "judgements": {"v1-1": "perhaps"}}, 422, "not valid"),
    ],
)
def test_a_fault_is_named(portal, sent, status, said):
    reply = portal.post("api/teach", json=sent)
    assert reply.status_code == status and said in reply.json()["detail"]


@pytest.mark.parametrize("concept", ["Xylophon", "Défilée", "nouns:1"])
def test_unknown_rare_and_topical_concepts_can_be_taught(portal, concept):
    reply = teach(portal, concept, {"v1-1": True, "v1-2": False})
    assert "v1-1" in portal.ids(concept=reply["concept"])
