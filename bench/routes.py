"""How long every page and API route of a running portal takes.

    python -m bench.routes URL [--rounds 5] [--language de] [--only PATTERN] [--seed N]

It saves labels, lessons, audits and findings, so serve a copy of the project, with `access = "personal"`.
Each round draws a question from the top words of a random topic, searches for it, and takes it through every
view, as a reader does. Pages and JSON get different questions. `bench/portal.py` times new questions.
"""

import argparse
import random
import re
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, get_args
from urllib.parse import quote, urlencode

import requests
from fastapi.routing import iter_route_contexts

from topoi_app.research.views.evaluation.methods import Method
from topoi_app.routes.portal import ROUTERS
from topoi_app.workspace.findings import View

Params = dict[str, Any]


@dataclass
class Ask:
    """`path` fills the route's braces, in their order."""

    params: Params = field(default_factory=dict)
    path: tuple[str, ...] = ()
    form: Params | None = None
    json: Params | None = None
    file: tuple[str, bytes] | None = None
    # A refusal that is right: a page may have no image, and a personal portal shares nothing.
    status: int = 0


class Portal(requests.Session):
    def __init__(self, url: str, language: str) -> None:
        super().__init__()
        self.url, self.trust_env = url.rstrip("/"), False
        self.headers["Accept-Language"] = language

    def ask(self, route: str, ask: Ask) -> requests.Response:
        method, pattern = route.split()
        path = re.sub(r"\{.*?\}", "{}", pattern).format(*(quote(each, safe=":") for each in ask.path))
        sent = {
            "params": ask.params,
            "data": ask.form,
            "json": ask.json,
            "files": ask.file and {"file": ask.file},
        }
        reply = self.request(method, self.url + path, allow_redirects=False, timeout=300, **sent)
        if reply.status_code != ask.status:
            reply.raise_for_status()
        return reply

    def api(self, path: str, **params: Any) -> Any:
        return self.ask(f"GET /api/{path}", Ask(params)).json()


class Visit:
    """One question, and what is made from it. Only the request that a table's line describes is timed."""

    def __init__(self, portal: Portal, rng: random.Random) -> None:
        self.portal, self.rng = portal, rng
        self.build = portal.ask("GET /healthz", Ask()).json()["build"]
        topic = rng.choice(portal.api("topics", words=15)["topics"])
        self.topic, self.model = topic["id"], topic["id"].partition(":")[0]
        self.words = rng.sample([each["word"] for each in topic["words"]], rng.randint(1, 2))
        self.word = self.words[0]
        self.concept, self.keywords = {"concept": ",".join(self.words)}, {"q": f'"{self.word}"'}
        self.hits = portal.api("search", **self.concept)["hits"]
        self.page, self.volume = self.hits[0]["id"], self.hits[0]["volume"]
        years = [int(year) for year in portal.api("search", rows=0)["years"]]
        self.year = rng.choice(years[len(years) // 4 : 3 * len(years) // 4])
        self.groups = {"a": f"year:..{self.year}", "b": f"year:{self.year + 1}.."}

    def verdicts(self, pages: list[Params]) -> Params:
        return {"judgements": {each["id"]: at % 2 == 0 for at, each in enumerate(pages)}}

    def do(self, route: str) -> requests.Response:
        """As the first line for that route does it."""
        return self.portal.ask(route, next(iter(TABLE[route].values()))(self))

    def fresh(self) -> str:
        return f"{self.word} {self.rng.getrandbits(40)}"

    @cached_property
    def names(self) -> list[str]:
        listed = self.portal.api("names", kind="place", rows=30)["names"]
        return [f"place:{each['name']}" for each in self.rng.sample(listed, len(listed))]

    @cached_property
    def taught(self) -> Params:
        return self.do("POST /api/teach").json()

    @cached_property
    def lesson(self) -> Params:
        return {"concept": self.taught["concept"]}

    def judged_audit(self) -> str:
        drawn = self.do("POST /api/audits").json()
        self.portal.ask("POST /api/audits/{}", Ask(path=(drawn["id"],), json=self.verdicts(drawn["pages"])))
        return drawn["id"]

    @cached_property
    def audit(self) -> str:
        return self.judged_audit()

    def one_verdict(self) -> Params:
        page = self.rng.choice(self.portal.api(f"audits/{self.audit}")["pages"])
        return {"judgements": {page["id"]: not page["verdict"]}}

    @cached_property
    def finding(self) -> str:
        return self.do("POST /findings").headers["location"].rpartition("/")[2]

    def latest(self, route: str, view: str, key: str) -> Any:
        """The id of what a write has just made."""
        self.do(route)
        return self.portal.api(view)[key][0]["id"]

    def intruder(self) -> Params:
        shown = self.portal.api("intrusion", model=self.model)["next"]
        return {"made_in": self.build, "number": shown["number"], "chosen": shown["words"][0]}


Lines = dict[str, Callable[[Visit], Ask]]


def one(make: Callable[[Visit], Ask] = lambda v: Ask()) -> Lines:
    return {"": make}


def asked(more: Callable[[Visit], Params] = lambda v: {}, label: str = "", *path: str) -> Lines:
    return {
        f"keywords{label}": lambda v: Ask(v.keywords | more(v), path),
        f"concept{label}": lambda v: Ask(v.concept | more(v), path),
    }


def grouped(v: Visit) -> Params:
    return v.groups


def each_kind(kinds: str, make: Callable[[Visit, str], Ask]) -> Lines:
    return {kind: lambda v, kind=kind: make(v, kind) for kind in kinds.split()}


def of_view(v: Visit, view: str) -> Params:
    needs_groups = view in ("compare", "challenge", "distinguish", "distinctive")
    return v.concept | (v.groups if needs_groups else {})


ALL = {"all pages": lambda v: Ask()}
CONCEPT = one(lambda v: Ask(v.concept))
TWO = asked(grouped, ", two periods")
DECADES = asked(lambda v: {"split": "decade"}, ", by decade")
TAUGHT = {"taught": lambda v: Ask(v.lesson | v.groups)}
AUDITED = {"audited": lambda v: Ask(v.concept | v.groups | {"audit": v.audit})}
RATE = {"rate": lambda v: Ask(v.keywords | v.groups | {"measure": "rate"})}
TABLES, CITATIONS, VIEWS = "csv xlsx json", "ris bib csl.json txt", " ".join(get_args(View))

# Each is a page, and JSON under /api.
BOTH: dict[str, Lines] = {
    "/corpus": one(),
    "/search": ALL | asked() | asked(lambda v: {"start": 2000, "sort": "date"}, ", far on by date") | TAUGHT,
    "/pages/{page_id:path}": {
        "": lambda v: Ask(path=(v.rng.choice(v.hits)["id"],)),
        "concept": lambda v: Ask(v.concept, (v.page,)),
    },
    "/concepts": CONCEPT,
    "/concordance": asked() | asked(lambda v: {"line_order": "right"}, ", sorted"),
    "/collocates": asked() | TWO | DECADES,
    "/phrases": asked() | TWO | DECADES,
    "/tone": asked() | TWO | DECADES,
    "/distinctive": {"all pages": lambda v: Ask(v.groups)} | TWO,
    "/timeline": asked() | RATE | TAUGHT | AUDITED,
    "/compare": TWO | DECADES | asked(lambda v: v.groups | {"hold": "decade"}, ", held") | RATE | AUDITED,
    "/challenge": TWO,
    "/distinguish": {"all pages": lambda v: Ask(v.groups)} | TWO,
    "/names": ALL | asked() | {"find": lambda v: Ask({"find": v.word[:3]})},
    "/names/{written:path}": {
        "all pages": lambda v: Ask(path=(v.names[0],)),
        "concept": lambda v: Ask(v.concept, (v.names[0],)),
    },
    "/names/corrections": one(),
    "/volumes": ALL | asked(),
    "/volumes/{volume_id:path}": one(lambda v: Ask(v.concept, (v.volume,))),
    "/lookup": one(lambda v: Ask({"find": v.word[:4]})),
    "/words/{text:path}": one(lambda v: Ask(path=(v.word,))),
    "/topics": one(lambda v: Ask({"model": v.model})) | {"find": lambda v: Ask({"find": v.word})},
    "/topics/map": one(lambda v: Ask({"model": v.model})),
    "/topics/{topic_id}": one(lambda v: Ask(path=(v.topic,))),
    "/models": one(lambda v: Ask({"model": v.model})),
    "/intrusion": one(lambda v: Ask({"model": v.model})),
    "/labels": one(),
    "/teach": CONCEPT | TAUGHT,
    "/audits": CONCEPT,
    "/audits/{audit_id}": one(lambda v: Ask(path=(v.audit,))),
    "/evaluate": CONCEPT,
    "/findings/{finding_id}": one(lambda v: Ask(path=(v.finding,))),
    "/workspace": CONCEPT,
}

TABLE: dict[str, Lines] = {
    "GET /": one(),
    "GET /healthz": one(),
    "GET /docs": one(),
    "GET /sign-in": one(),
    "POST /sign-in": one(),
    "POST /sign-out": one(),
    "GET /api/suggest": one(lambda v: Ask({"seeds": v.concept["concept"]})),
    "GET /api/footnotes/{page_id:path}": one(lambda v: Ask(path=(v.page,))),
    "GET /images/{page_id:path}": one(lambda v: Ask(path=(v.page,), status=404)),
    "GET /around": one(lambda v: Ask(v.concept | {"year": v.year, "view": "tone"})),
    "GET /concepts/attach": one(lambda v: Ask(v.concept | {"position": 0, "word": v.word, "form": v.word})),
    "POST /api/teach": {
        "first round": lambda v: Ask(json=v.concept | v.verdicts(v.hits[:10])),
        "second round": lambda v: Ask(json=v.lesson | v.verdicts(v.taught["pages"])),
    },
    "POST /api/lessons": one(lambda v: Ask(json=v.lesson | v.verdicts(v.taught["pages"][:1]))),
    "POST /api/audits": one(lambda v: Ask(json={"question": urlencode(v.concept)})),
    **{f"GET {prefix}{path}": lines for path, lines in BOTH.items() for prefix in ("", "/api")},
    "GET /teach/judgements.{kind}": each_kind(TABLES, lambda v, kind: Ask(v.lesson, (kind,))),
    "POST /teach/judgements": one(
        lambda v: Ask(v.concept, file=("given.csv", v.do("GET /teach/judgements.{kind}").content))
    ),
    "GET /audits/{audit_id}.{kind}": each_kind(TABLES, lambda v, kind: Ask(path=(v.audit, kind))),
    "GET /audits/{audit_id}/judge": one(lambda v: Ask(path=(v.audit,))),
    "POST /api/audits/{audit_id}": one(lambda v: Ask(path=(v.audit,), json=v.one_verdict())),
    "POST /audits": one(lambda v: Ask(v.concept)),
    "POST /api/audits/{audit_id}/more": one(lambda v: Ask(path=(v.audit,))),
    "POST /audits/{audit_id}/more": one(lambda v: Ask(path=(v.judged_audit(),))),
    "POST /api/evaluate": one(lambda v: Ask(v.concept, json=v.verdicts(v.hits))),
    "GET /evaluate/qrels": CONCEPT,
    "POST /evaluate/qrels": one(
        lambda v: Ask(v.concept, form={"question": "q"}, file=("qrels", f"q 0 {quote(v.page)} 1".encode()))
    ),
    "GET /evaluate/runs/{method}": each_kind(" ".join(get_args(Method)), lambda v, by: Ask(v.concept, (by,))),
    "POST /workspace/bookmarks": one(lambda v: Ask({"page": v.rng.choice(v.hits)["id"]})),
    "GET /export/bookmarks.{kind}": each_kind(TABLES, lambda v, kind: Ask(path=(kind,))),
    "GET /export/{view}.{kind}": each_kind(
        f"{VIEWS} texts", lambda v, view: Ask(of_view(v, view), (view, "csv"))
    ),
    "GET /export/citations/search.{kind}": each_kind(CITATIONS, lambda v, kind: Ask(v.concept, (kind,))),
    "GET /export/citations/bookmarks.{kind}": each_kind(CITATIONS, lambda v, kind: Ask(path=(kind,))),
    "GET /export/citations/page.{kind}": each_kind(CITATIONS, lambda v, kind: Ask({"page": v.page}, (kind,))),
    "POST /findings": each_kind(
        VIEWS, lambda v, view: Ask(of_view(v, view), form={"view": view, "title": view})
    ),
    "GET /findings/{finding_id}.zip": one(lambda v: Ask(path=(v.finding,))),
    "GET /findings/{finding_id}.{kind}": each_kind(TABLES, lambda v, kind: Ask(path=(v.finding, kind))),
    "POST /intrusion": one(lambda v: Ask({"model": v.model}, form=v.intruder())),
    "POST /labels": one(lambda v: Ask(form={"made_in": v.build, "topic": v.topic, "text": v.fresh()})),
    "POST /labels/restore": one(
        lambda v: Ask(form={"number": v.latest("POST /labels", "labels", "history")})
    ),
    "POST /labels/discard": one(
        lambda v: Ask(form={"number": v.latest("POST /labels", "labels", "history")})
    ),
    "POST /labels/share": one(),
    "POST /names/corrections": one(lambda v: Ask(form={"action": "strike", "ticked": v.names.pop()})),
    "POST /names/corrections/undo": one(
        lambda v: Ask(
            form={"number": v.latest("POST /names/corrections", "names/corrections", "corrections")}
        )
    ),
    "POST /names/corrections/share": one(),
    "POST /workspace/forms": one(lambda v: Ask(form={"word": f"x{v.rng.getrandbits(40)}", "form": v.word})),
    "POST /workspace/saved": one(lambda v: Ask(v.concept, form={"part": "concept0", "name": v.fresh()})),
    "POST /workspace/{shelf}/{item}/share": one(
        lambda v: Ask(path=("findings", v.finding), form={"shared": False}, status=400)
    ),
    "POST /workspace/{shelf}/{item}/delete": one(lambda v: Ask(path=("findings", v.finding))),
}


def mismatches() -> set[str]:
    """The portal's routes that the table lacks, and the reverse."""
    routes = (route for router in ROUTERS for route in iter_route_contexts(router.routes))
    return {f"{method} {route.path}" for route in routes for method in route.methods} ^ set(TABLE)


def walk(portal: Portal, rng: random.Random, only: str) -> Iterator[tuple[str, float, int | str]]:
    """Each line's name, its milliseconds, and its reply's size or why there is none."""
    visits = [Visit(portal, rng) for _ in range(2)]
    for route, lines in TABLE.items():
        for label, make in lines.items():
            if re.search(only, name := f"{route} {label}".strip()):
                try:
                    ask = make(visits[route.startswith("GET /api/")])
                    started = time.perf_counter()
                    size = len(portal.ask(route, ask).content)
                    yield name, 1000 * (time.perf_counter() - started), size
                except requests.HTTPError as error:
                    yield name, 0, f"{error.response.status_code} for {error.response.url}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("url")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--language", default="en", help="of the interface")
    parser.add_argument("--only", default="", help="a regular expression for the lines to time")
    parser.add_argument("--seed", type=int)
    given = parser.parse_args()
    if unlisted := mismatches():
        raise SystemExit(f"The table and the portal differ in: {', '.join(sorted(unlisted))}")
    rng, timed, refused = random.Random(given.seed), defaultdict(list), []
    with Portal(given.url, given.language) as portal:
        for _ in range(given.rounds):
            for name, milliseconds, size in walk(portal, rng, given.only):
                if isinstance(size, str):
                    refused.append(f"{name}: {size}")
                else:
                    timed[name].append((milliseconds, size / 1000))
    print(f"{'':60} {'median ms':>9} {'longest':>7} {'its kB':>7}")
    for name, each in timed.items():
        median, (longest, size) = statistics.median(ms for ms, _size in each), max(each)
        print(f"{name:60} {median:9.0f} {longest:7.0f} {size:7.0f}")
    if refused:
        raise SystemExit("\n".join(["Refused:", *refused]))


if __name__ == "__main__":
    main()
