import psutil
import pytest

from topoi.room import memory

MB = 2**20


@pytest.mark.parametrize(
    "files",
    [
        {"memory.max": f"{300 * MB}\n", "memory.stat": f"anon {100 * MB}\nfile {150 * MB}\n"},
        {
            "memory/memory.limit_in_bytes": f"{300 * MB}\n",
            "memory/memory.stat": f"cache {150 * MB}\ntotal_rss {100 * MB}\n",
        },
    ],
)
def test_a_container_has_its_limit_less_what_it_holds(tmp_path, files):
    (tmp_path / "memory").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert memory(tmp_path) == (300 * MB, 200 * MB)


@pytest.mark.parametrize("limit", [None, "max\n", f"{2**63 - 4096}\n"])
def test_without_a_limit_there_is_the_machine(tmp_path, limit):
    (tmp_path / "memory.stat").write_text("anon 0\n")
    if limit:
        (tmp_path / "memory.max").write_text(limit)
    found = memory(tmp_path)
    assert 0 < found.available < found.total == psutil.virtual_memory().total
