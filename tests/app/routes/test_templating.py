import jinja2
import pytest

from topoi_app.routes.templating import environment


def test_values_of_a_translation_stay_text():
    written = """{{ _("<b>%(x)s</b> 5%%", x=x) }} {{ ngettext("", "%(num)s%(x)s", 2, x=x) }}"""
    assert environment().from_string(written).render(x="<i>") == "<b>&lt;i&gt;</b> 5% 2&lt;i&gt;"


def test_a_template_is_compiled_once_and_a_bad_cache_does_no_harm(tmp_path, monkeypatch):
    monkeypatch.setenv("TOPOI_CACHE_DIR", str(tmp_path))
    environment().get_template("refusal.html")
    with monkeypatch.context() as patched:
        patched.setattr(jinja2.Environment, "compile", lambda *_: pytest.fail("compiled again"))
        environment().get_template("refusal.html")
    (kept,) = (tmp_path / "templates").iterdir()
    kept.write_bytes(kept.read_bytes()[:20])
    assert environment().get_template("refusal.html").name == "refusal.html"
    monkeypatch.setenv("TOPOI_CACHE_DIR", str(kept / "no folder"))
    assert environment().get_template("refusal.html").name == "refusal.html"
