import random
from functools import partial

import ir_measures
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.running import topoi
from topoi.errors import TopoiError
from topoi_app.research.views.evaluation import trec
from topoi_app.research.views.evaluation.assessment import lead, pool
from topoi_app.research.views.evaluation.metrics import metrics

MEASURES = [ir_measures.P @ 50, ir_measures.SetR, ir_measures.AP]


@pytest.mark.parametrize("seed", range(25))
def test_metrics_and_files_agree_with_trec_eval(seed):
    rng = random.Random(seed)
    pages = [f"Band {number} 5%" for number in range(300)]
    judgements = {page: rng.random() < 0.3 for page in rng.sample(pages, 150)}
    run = rng.sample(pages, rng.randint(1, 200))
    qrels_text, run_text = trec.qrels_lines("q 1", judgements), trec.run_lines("q 1", "ours", run)
    expected = ir_measures.calc_aggregate(
        MEASURES, ir_measures.read_trec_qrels(qrels_text), ir_measures.read_trec_run(run_text)
    )
    ours = metrics(run, judgements)
    assert [ours.precision_at_50, ours.recall, ours.average_precision] == pytest.approx(
        [expected[m] for m in MEASURES]
    )
    assert (trec.read_qrels(qrels_text, ""), trec.read_run(run_text, "")) == (
        {"q 1": judgements},
        {"q 1": run},
    )


def test_f1_is_the_papers():
    """Its table 1: a precision of 0.88 and a recall of 0.486 make 0.626."""
    run = (
        [f"good{n}" for n in range(44)] + [f"bad{n}" for n in range(6)] + [f"good{n}" for n in range(44, 159)]
    )
    assert metrics(run, {f"good{n}": True for n in range(327)}).f1 == pytest.approx(0.626, abs=5e-4)


def test_a_malformed_line_is_named():
    with pytest.raises(TopoiError, match=r"gold.txt, line 3.*question 0 page relevance"):
        trec.read_qrels("1 0 a 1\n\n1 0 b yes", "gold.txt")


def test_the_pool_is_blind_and_fair_wherever_she_stops():
    found = {method: [f"{method}{rank}" for rank in range(80)] for method in "abc"}
    pooled = pool(found, "question")
    assert len(pooled) == 150
    assert set(pooled[:30]) == {page for run in found.values() for page in run[:10]}
    assert pooled == pool(dict(reversed(found.items())), "question") != pool(found, "another")


def test_judging_by_keyboard_gives_metrics_and_a_lead(portal, tab, rows, built, solr_env):
    themes = {row["id"]: row["themes"] for row in rows}
    tab.goto(f"{portal.url}evaluate?concept=Pagode")
    pages = [each.get_attribute("data-page") for each in tab.locator(".to-judge .verdicts").all()]
    for page in pages:
        tab.keyboard.press("y" if "asia" in themes[page] else "n")
    expect(tab.locator("#metrics")).to_contain_text("10 of")
    expect(tab.locator("#metrics")).to_contain_text("its lead could be chance")
    # The next round's text is there before its script.
    tab.wait_for_load_state()
    tab.keyboard.press("u")
    expect(tab.locator("[data-count]")).to_have_text("9")

    # The judgements stay with the question when its topics change.
    reply = portal.api("evaluate", concept="pagode,nouns:0")
    assert reply["pool"] - reply["unjudged"] == 9 and len(reply["methods"]) == 6
    assert not {each["id"] for each in reply["pages"]} & set(pages[:9])
    assert "relative to the pages judged" in topoi("evaluate", built, env=solr_env).stdout


@pytest.mark.parametrize(("noise", "least", "most"), [(1.0, 0, 6), (3.0, 54, 60)])
def test_a_lead_is_clear_only_where_one_ranking_is_better(noise, least, most):
    rng, clear = np.random.default_rng(5), 0
    for _ in range(60):
        relevant = rng.random(300) < 0.15
        found = {
            name: list(map(str, np.argsort(-2 * relevant + rng.normal(0, own, 300))))
            for name, own in {"a": 1.0, "b": noise, "c": noise}.items()
        }
        clear += lead(found, {str(page): bool(each) for page, each in enumerate(relevant)}).clear
    assert least <= clear <= most


def test_a_gold_file_gives_the_same_figures_in_the_command_the_portal_and_trec_eval(
    portal, rows, built, solr_env, tmp_path
):
    gold = tmp_path / "gold.txt"
    gold.write_text(trec.qrels_lines("war", {row["id"]: True for row in rows if "war" in row["themes"]}))
    (tmp_path / "questions.txt").write_text("war http://localhost:8000/search?concept=Kanonen\n")
    (tmp_path / "theirs.run").write_text("war Q0 v0-1 1 2.5 theirs\n")
    options = ["--questions", tmp_path / "questions.txt", "--qrels", gold, "--run", tmp_path / "theirs.run"]
    printed = topoi("evaluate", built, *options, "--to", tmp_path / "out", env=solr_env).stdout
    table = {line.split()[0]: float(line.split()[-1]) for line in printed.splitlines()[1:]}
    assert set(table) == {"blend", "paper-preselected", "keywords", "tf-idf", "single-topic", "theirs.run"}
    assert table["blend"] > table["keywords"] + 0.1

    upload = partial(portal.post, "evaluate/qrels?concept=Kanonen", files={"file": gold.read_bytes()})
    assert "only for: war." in upload().text and not portal.api("evaluate", concept="Kanonen")["relevant"]
    assert upload(data={"question": "war"}).ok
    for method, shown in portal.api("evaluate", concept="Kanonen")["methods"].items():
        files = (
            ir_measures.read_trec_qrels(str(gold)),
            ir_measures.read_trec_run(str(tmp_path / f"out/{method}.run.txt")),
        )
        expected = ir_measures.calc_aggregate([ir_measures.AP], *files)[ir_measures.AP]
        assert shown["average_precision"] == pytest.approx(expected) == pytest.approx(table[method], abs=1e-3)
