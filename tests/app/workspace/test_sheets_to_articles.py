"""What was saved on a newspaper's whole sheets follows its text when they are read as articles."""

import random
from collections import Counter

from tests.app.exports.test_findings import save
from tests.app.workspace.test_pages import page_links
from tests.app.workspace.test_workspace import bookmark
from tests.harness import build_here, write_settings
from tests.newsprint import invented_words, issue
from tests.running import serving


def build(folder, env, facet, extra=""):
    write_settings(folder, extra=extra)
    settings = folder / "corpus.toml"
    settings.write_text(settings.read_text().replace('"school", "subject"', facet))
    return build_here(folder, env)


def runs(portal):
    words = {row["id"]: row["text"].split() for row in portal.get("export/texts.json").json()}
    return {page: set(zip(own, own[1:], own[2:], strict=False)) for page, own in words.items()}


def test_saved_work_follows_and_advertisements_can_be_left_out(tmp_path, solr_env):
    rng = random.Random(1)
    words = invented_words(rng, 400)
    for day in range(1, 5):
        for name, content in issue(rng, f"1850-03-0{day}", words=words).files.items():
            (tmp_path / f"pages/post-{day}").mkdir(parents=True, exist_ok=True)
            (tmp_path / f"pages/post-{day}/{name}").write_text(content)
    first, asked = build(tmp_path, solr_env, "", "sheets = true"), {"concept": words[0]}
    with serving(tmp_path, env=solr_env) as portal:
        then = runs(portal)
        said = {page: number % 2 == 0 for number, page in enumerate(then)}
        assert portal.post("api/evaluate", params=asked, json={"judgements": said}).ok
        for page in then:
            bookmark(portal, page, page)
        cited = page_links(portal, f"findings/{save(portal, 'search', {'q': words[0]})}")

        build(tmp_path, solr_env, '"kind"')
        now = runs(portal)
        heirs = {page: portal.api(f"pages/{page}", build=first)["id"] for page in then}
        assert len(then) == 16 < len(now)
        for page, heir in heirs.items():
            shared = Counter({other: len(then[page] & own) for other, own in now.items()})
            # The sketches are samples, so they cannot rank parts of about one length.
            assert shared[heir] > max(shared.values()) / 3
        assert {each["note"]: each["page"]["id"] for each in portal.api("workspace")["bookmarks"]} == heirs
        assert cited and all(
            portal.get(f"api/{link}").json()["id"] == heirs[page] for page, link in cited.items()
        )

        # Nothing says which article made a sheet relevant, so none is taken to be.
        lines = map(str.split, portal.get("evaluate/qrels", params=asked).text.splitlines())
        verdicts = {page: relevant == "1" for _, _, page, relevant in lines}
        open_ = {
            heirs[page]
            for page in then
            if said[page] and len(then[page] & now[heirs[page]]) < len(then[page]) / 4
        }
        assert "count as unsure" in portal.get("evaluate", params=asked).text
        assert open_ and not any(map(verdicts.get, open_))
        assert all(
            verdicts[heir] is False
            for heir in set(heirs.values()) - {heirs[page] for page in then if said[page]}
        )

        assert portal.api("search", filter="kind:advertisement")["total"] == 12
        assert portal.api("search", filter="-kind:advertisement")["total"] == len(now) - 12
