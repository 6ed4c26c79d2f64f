import gc
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from topoi.arrays import covered, grouping, load_array, load_arrays


@pytest.mark.parametrize("seed", range(5))
def test_spans_and_groups_agree_with_plain_loops(seed):
    random = np.random.default_rng(seed)
    starts, sizes = random.integers(0, 9, (2, 4 * seed), np.uint32)
    assert covered(starts, sizes).tolist() == [
        at for s, n in zip(starts, sizes, strict=True) for at in range(s, s + n)
    ]
    groups = random.integers(-1, 5, len(sizes))
    assert (sizes @ grouping(groups, 5)).tolist() == [sizes[groups == group].sum() for group in range(5)]


def test_threads_load_at_once_while_garbage_is_collected(tmp_path):
    np.save(tmp_path / "one.npy", np.arange(5))
    np.savez(tmp_path / "some.npz", first=np.arange(5))

    def load(turn):
        if turn % 2:
            return load_array(tmp_path / "one.npy", "r").sum()
        return load_arrays(tmp_path / "some.npz")["first"].sum()

    def let_another_thread_run(*_):
        time.sleep(1e-5)

    before = gc.get_threshold()
    gc.callbacks.append(let_another_thread_run)
    gc.set_threshold(5, 10**6, 10**6)
    try:
        with ThreadPoolExecutor(4) as threads:
            sums = list(threads.map(load, range(200)))
    finally:
        gc.set_threshold(*before)
        gc.callbacks.remove(let_another_thread_run)
    assert sums == [10] * 200
