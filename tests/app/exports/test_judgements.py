"""Judgements as tables, however they were saved."""

from urllib.parse import parse_qs, urlsplit

import pytest

from tests.teaching import ROM, stored, teach

GIVEN = {"v1-1": "yes", "v2-3": "no", "old/spelling?": "unsure"}


def upload(portal, content, name="judged.csv"):
    return portal.post("teach/judgements", params={"concept": ROM}, files={"file": (name, content)})


def imported(portal, content, name="judged.csv"):
    reply = upload(portal, content, name)
    assert reply.ok, reply.text
    return stored(portal, parse_qs(urlsplit(reply.url).query)["concept"][0])


@pytest.mark.parametrize("kind", ["csv", "xlsx", "json"])
def test_what_is_exported_can_be_imported(portal, kind):
    concept = teach(portal, ROM, {"v1-1": True, "v2-3": False, "old/spelling?": "unsure"})["concept"]
    content = portal.get(f"teach/judgements.{kind}", params={"concept": concept}).content
    assert imported(portal, content, f"judged.{kind}") == GIVEN


@pytest.mark.parametrize(
    "content",
    [
        b"id,verdict\nv1-1,yes\nv2-3,no\nold/spelling?,unsure\nv3-1,\n",
        b"v1-1,1\r\nv2-3,0\r\nold/spelling?,?\r\n",
        "Meine Urteile\n\nUrteil;Seite\nJA;v1-1\n\nNein;v2-3\nunsicher;old/spelling?\n".encode("utf-16"),
        b"page\tid\tPopes?\n1\tv1-1\tYes\n1\tv2-3\tNo\n1\told/spelling?\tmaybe\n",
    ],
)
def test_a_table_as_people_save_it(portal, content):
    assert imported(portal, content) == GIVEN


@pytest.mark.parametrize("content", [b"v1-1\nv2-3\n", b"id\nv1-1\nv2-3\n"])
def test_a_list_of_ids_is_a_list_of_examples(portal, content):
    assert imported(portal, content, "ids.txt") == {"v1-1": "yes", "v2-3": "yes"}


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"id,verdict\nv1-1,yse\n", "“yse” in line 2"),
        (b"id,verdict\nv1-1,yes\nv1-1,no\n", "two different verdicts"),
        (b"id,verdict\nv1-1,yes\nv999-1,no\n", "no page “v999-1”"),
        (b"id,page,mine\nv1-1,1,x\nv2-1,1,\n", "not clear which column"),
        (b"a,b\n1,2\n", "No column"),
        (b"", "No column"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(portal, content, said):
    reply = upload(portal, content)
    assert reply.status_code in (400, 404) and said in reply.text
