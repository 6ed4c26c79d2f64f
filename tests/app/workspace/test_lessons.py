"""Who sees a lesson, and what carries it."""

from tests.running import topoi
from tests.teaching import ROM, is_popes, stored, taught, teach


def sees(client, concept):
    return client.get("api/search", params={"concept": concept}).status_code == 200


def test_a_lesson_is_private_until_it_or_what_names_it_is_shared(people):
    owner, other, anyone = people
    early = teach(owner, ROM, {"v1-1": True}, meaning="Only the popes.")["concept"]
    late = teach(owner, early, {"v1-2": False})["concept"]
    assert sees(owner, late) and not sees(other, late) and not sees(anyone, early)
    assert other.post("api/teach", json={"concept": late}).status_code == 404
    assert anyone.post("api/teach", json={"concept": ROM}).status_code == 401

    owner.post("workspace/saved", params={"concept": early}, data={"part": "concept0", "name": "Popes"})
    workspace = owner.get("api/workspace").json()
    (saved,), (teaching,) = workspace["saved"], workspace["teachings"]
    assert (teaching["judgements"], teaching["query"]["concept"]) == (2, [late])
    owner.post(f"workspace/saved/{saved['id']}/share", data={"shared": True})
    assert (
        sees(anyone, early) and not sees(anyone, late) and not other.get("api/workspace").json()["teachings"]
    )
    assert "rests on this lesson" in owner.post(f"workspace/teachings/{teaching['id']}/delete").text
    owner.post(f"workspace/saved/{saved['id']}/delete")

    assert other.post(f"workspace/teachings/{teaching['id']}/share", data={"shared": True}).status_code == 404
    owner.post(f"workspace/teachings/{teaching['id']}/share", data={"shared": True})
    theirs = teach(other, late, {"v1-3": True})
    assert theirs["lesson"]["meaning"] == "Only the popes." and not sees(owner, theirs["concept"])
    owner.post(f"workspace/teachings/{teaching['id']}/delete")
    assert not sees(owner, late)
    assert stored(other, theirs["concept"]) == {"v1-1": "yes", "v1-2": "no", "v1-3": "yes"}


def test_a_finding_carries_its_lesson_and_verifies_without_it(people, rows, built, solr_env, tmp_path):
    owner = people[0]
    concept = teach(
        owner, taught(owner, is_popes(rows), 3)["concept"], meaning="The popes, not the Caesars."
    )["concept"]
    reply = owner.post("findings", params={"concept": concept}, data={"view": "timeline", "title": "Popes"})
    assert "The popes, not the Caesars." in reply.text and "Papst +" in reply.text
    (tmp_path / "finding.zip").write_bytes(owner.get(f"{reply.url}.zip").content)
    topoi("verify", built, tmp_path / "finding.zip", env=solr_env)
