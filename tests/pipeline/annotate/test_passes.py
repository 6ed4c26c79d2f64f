"""Counts from the tokens, against counts from the text."""

import random
from collections import Counter

import numpy as np
import pyarrow as pa
import pytest

from topoi_pipeline.annotate import passes, tokens


@pytest.mark.parametrize("seed", range(8))
def test_saved_tokens_give_the_counts_of_the_text(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(tokens, "_BLOCK", 7)
    rng = random.Random(seed)
    pages = [rng.choices("abcdefg.", k=rng.choice([0, 0, 1, 20])) for _ in range(rng.randint(1, 12))]
    tokens.tokenise(pa.array(list(map(" ".join, pages)))).save(tmp_path / "tokens")
    found = tokens.Tokens.load(tmp_path / "tokens")
    forms = found.spellings
    assert dict(zip(forms, found.counts, strict=True)) == Counter(word for page in pages for word in page)
    assert found.lengths.tolist() == [len(page) - page.count(".") for page in pages]
    having = passes.pages_having(found.ids, found.starts, len(forms))
    assert having.tolist() == [sum(form in page for page in pages) for form in forms]

    column = {form: rng.randint(-1, 2) for form in forms}
    columns = np.array(list(column.values()), np.int32)
    expected = [[sum(column[word] == each for word in page) for each in range(3)] for page in pages]
    assert passes.bags(found.ids, found.starts, columns, 3).toarray().tolist() == expected
    kept = [column[word] for page in pages for word in page if column[word] >= 0]
    assert passes.renamed(found.ids, columns).tolist() == kept
