"""The Old Bailey's trials without their opening sentence, which names the offence.

python bench/headless.py pages.jsonl.xz > headless.jsonl
"""

import lzma
import re
import sys

import orjson

# A full stop after a word in small letters, and before a capital. Sums such as "6s. 6d." end no sentence.
_END = re.compile(r"(?<!\bMr)(?<!\bMrs)(?<!\bSt)(?<=[a-z)])\.[\s—-]+(?=[A-Z])|$")

if __name__ == "__main__":
    with lzma.open(sys.argv[1]) as lines:
        for trial in map(orjson.loads, lines):
            trial["text"] = _END.split(trial["text"], 1)[1] or "–"
            sys.stdout.buffer.write(orjson.dumps(trial) + b"\n")
