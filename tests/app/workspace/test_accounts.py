"""Accounts, sessions and throttling, and the commands that manage them."""

import time
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from urllib.parse import urljoin

import pytest
from argon2 import PasswordHasher
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.sharing import PASSWORD, user
from topoi.errors import TopoiError
from topoi_app.routes.guard.signing_in import return_address
from topoi_app.workspace import accounts as accounts_module
from topoi_app.workspace import sessions as sessions_module
from topoi_app.workspace.accounts import Accounts
from topoi_app.workspace.database import Workspace
from topoi_app.workspace.sessions import DAY, Sessions, Throttled

JUDGING = "INSERT INTO judgements (owner, question, page, verdict, asked) VALUES (?, 'q', 'p', 'yes', '')"


@pytest.fixture
def kept(tmp_path, monkeypatch):
    cheap = PasswordHasher(time_cost=1, memory_cost=8, parallelism=1)
    for module in (accounts_module, sessions_module):
        monkeypatch.setattr(module, "hasher", cheap)
    monkeypatch.setattr(sessions_module, "_decoy", lambda: cheap.hash("decoy"))
    workspace = Workspace(tmp_path / "workspace.sqlite")
    Accounts(workspace).add("Anna", PASSWORD)

    def wait(seconds):
        monkeypatch.setattr(sessions_module, "time", SimpleNamespace(time=lambda: time.time() + seconds))

    return SimpleNamespace(
        workspace=workspace, accounts=Accounts(workspace), sessions=Sessions(workspace), wait=wait
    )


def test_a_name_has_no_case_and_an_umlaut_no_encoding(kept):
    token = kept.sessions.sign_in(" ANNA ", unicodedata.normalize("NFD", PASSWORD), "a")
    assert kept.sessions.account(token) == "anna"
    assert kept.sessions.sign_in("anna", PASSWORD.lower(), "a") is None
    assert kept.sessions.sign_in("nobody", "decoy", "a") is None


@pytest.mark.parametrize(
    ("name", "password"),
    [
        ("", PASSWORD),
        ("a b", PASSWORD),
        ("x" * 65, PASSWORD),
        ("ANNA", PASSWORD),
        ("b", "short"),
        ("b", "\udcfc" * 9),
    ],
)
def test_unfit_names_and_passwords_are_refused(kept, name, password):
    with pytest.raises(TopoiError):
        kept.accounts.add(name, password)
    assert len(kept.accounts.all()) == 1


def test_the_workspace_holds_no_password_or_token(kept):
    token = kept.sessions.sign_in("anna", PASSWORD, "a")
    kept.sessions.sign_in("typed-in-the-wrong-box", "", "a")
    stored = b"".join(file.read_bytes() for file in kept.workspace.path.parent.iterdir())
    assert b"$argon2id$" in stored
    assert not any(secret.encode() in stored for secret in (token, PASSWORD, "typed-in-the-wrong-box"))


@pytest.mark.parametrize(
    "end",
    [
        lambda kept, token: kept.sessions.end(token),
        lambda kept, token: kept.sessions.end_all("anna"),
        lambda kept, token: kept.accounts.set_password("anna", "another password"),
        lambda kept, token: kept.accounts.remove("anna"),
        lambda kept, token: kept.wait(30 * DAY + 1),
    ],
)
def test_a_session_ends(kept, end):
    token = kept.sessions.sign_in("anna", PASSWORD, "a")
    assert kept.sessions.account(token) == "anna"
    end(kept, token)
    assert kept.sessions.account(token) is None


def guesses_allowed(sessions, attempts):
    def allowed(attempt):
        try:
            return sessions.sign_in(attempt[0], "wrong", attempt[1]) is None
        except Throttled:
            return False

    with ThreadPoolExecutor(4) as pool:
        return sum(pool.map(allowed, attempts))


def test_guessing_is_throttled_without_locking_the_owner_out(kept):
    assert guesses_allowed(kept.sessions, [("anna", "stranger")] * 25) == 5
    with pytest.raises(Throttled):
        kept.sessions.sign_in("anna", PASSWORD, "stranger")
    assert kept.sessions.sign_in("anna", PASSWORD, "home")
    kept.wait(15 * 60)
    assert kept.sessions.sign_in("anna", PASSWORD, "stranger")


def test_many_addresses_or_many_names_do_not_evade_the_throttle(kept):
    assert guesses_allowed(kept.sessions, [("anna", str(n)) for n in range(25)]) == 20
    assert guesses_allowed(kept.sessions, [(f"name{n}", "a") for n in range(55)]) == 50
    kept.accounts.set_password("anna", "another password")
    assert kept.sessions.sign_in("anna", "another password", "home")


def test_adopting_covers_every_table_with_an_owner_or_none(kept):
    def save(*owners):
        with kept.workspace.writing() as connection:
            connection.execute("CREATE TABLE IF NOT EXISTS later (owner TEXT)")
            for owner in owners:
                connection.execute("INSERT INTO later VALUES (?)", [owner])
                connection.execute(JUDGING, [owner])

    save("", "bert")
    assert kept.accounts.adopt("anna") == 2
    assert [owner for (owner,) in kept.workspace.rows("SELECT owner FROM later")] == ["anna", "bert"]
    save("")
    with pytest.raises(TopoiError, match="nothing was handed over"):
        kept.accounts.adopt("anna")
    assert kept.accounts.unowned() == 2


def test_the_commands(tmp_path):
    (tmp_path / "corpus.toml").write_text('language = "de"\nsources = ["x"]\naccess = "accounts"')
    workspace = Workspace(tmp_path / "workspace.sqlite")
    sessions = Sessions(workspace)
    with workspace.writing() as connection:
        connection.execute(JUDGING, [""])

    assert "8 to 1,000 characters" in user("add", tmp_path, "anna").stderr
    assert "handed to anna: 1" in user("add", tmp_path, "Anna", "--adopt", typed="first password\n").stdout
    user("password", tmp_path, "anna", typed=f"\ufeff{PASSWORD}\r\n")
    assert sessions.sign_in("anna", PASSWORD, "a")
    token = user("token", tmp_path, "anna").stdout.strip()
    assert sessions.account(token) == "anna"
    assert "sessions and tokens: 2" in user("list", tmp_path).stdout
    user("revoke", tmp_path, "anna")
    assert sessions.account(token) is None

    user("remove", tmp_path, "anna")
    assert sessions.sign_in("anna", PASSWORD, "a") is None
    newcomer = user("add", tmp_path, "ANNA", typed=PASSWORD)
    assert newcomer.returncode and "removed account" in newcomer.stderr
    user("add", tmp_path, "anna", "--restore", typed=PASSWORD)
    assert sessions.sign_in("anna", PASSWORD, "a")


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.sampled_from(["", "/topoi"]),
    st.lists(
        st.sampled_from(["/", "\\", ".", "..", "%2e", "\t", "\n", "?", "#", "https:", "other.test", "@"])
    ).map("".join),
)
def test_signing_in_never_leads_out_of_the_portal(root, wanted):
    # Browsers read a backslash as a slash, and %2e as a dot.
    address = return_address(root, wanted).replace("\\", "/").replace("%2e", ".")
    assert not address.startswith("//")
    assert urljoin("https://own.test/", address).startswith(f"https://own.test{root}/")
