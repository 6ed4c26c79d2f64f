"""How fast a running portal lists names and shows one.

    python bench/names.py URL

The names are the commonest of the corpus. Each request is new to the portal, so no cache helps it.
"""

import argparse
import statistics
import time
from urllib.parse import quote

import requests

NAMES = 12


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("url")
    url, session = parser.parse_args().url.rstrip("/"), requests.Session()
    names = session.get(f"{url}/api/names", params={"kind": "place", "rows": NAMES}).json()["names"]
    years = sorted(map(int, session.get(f"{url}/api/search", params={"rows": 0}).json()["years"]))
    print("Occurrences:", ", ".join(f"{each['name']} {each['occurrences']:,}" for each in names))
    asked: dict[str, list[tuple[str, dict]]] = {}
    for number, each in enumerate(names):
        own, other = f"names/{quote(each['id'])}", names[number - 1]["name"]
        since = {"from": years[number * len(years) // (2 * NAMES)]}
        for view, request in {
            "list, whole corpus": ("names", {"start": number}),
            "list, some years": ("names", since),
            "list, keywords": ("names", {"q": each["name"]}),
            "list, concept": ("names", {"concept": each["name"]}),
            "name, whole corpus": (own, {}),
            "name, some years": (own, {"to": years[-1 - number * len(years) // (2 * NAMES)]}),
            "name, keywords": (own, {"q": f"{other} OR {each['name']}"}),
            "its pages": ("search", {"filter": f"name:{each['id']}"}),
        }.items():
            asked.setdefault(view, []).append(request)
    print(f"{'the page, in ms':20} median longest")
    for view, requested in asked.items():
        seconds = []
        for path, params in requested:
            start = time.perf_counter()
            session.get(f"{url}/{path}", params=params).raise_for_status()
            seconds.append(time.perf_counter() - start)
        print(f"{view:20} {1000 * statistics.median(seconds):6.0f} {1000 * max(seconds):7.0f}")


if __name__ == "__main__":
    main()
