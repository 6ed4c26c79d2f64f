"""Teaching the schoolbooks' Rom in the sense of the popes, with the planted themes as the judge."""

ROM = "Rom"


def is_popes(rows):
    return {row["id"]: "popes" in row["themes"] for row in rows}


def teach(portal, concept, judgements=None, **more):
    reply = portal.post("api/teach", json={"concept": concept, "judgements": judgements or {}, **more})
    assert reply.status_code == 200, reply.text
    return reply.json()


def taught(portal, truth, rounds, concept=ROM):
    """The reply after some rounds of ten."""
    reply = teach(portal, concept)
    for _ in range(rounds):
        reply = teach(portal, reply["concept"], {page["id"]: truth[page["id"]] for page in reply["pages"]})
    return reply


def stored(portal, concept):
    """A lesson's verdicts, by page id."""
    table = portal.get("teach/judgements.json", params={"concept": concept}).json()
    return {row["id"]: row["verdict"] for row in table}
