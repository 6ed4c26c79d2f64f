"""Lines for the terminal that every command which reads sources prints."""

import re
from collections.abc import Iterable

from topoi_pipeline.shards import Problem


def harmless(lines: Iterable[str]) -> str:
    """File names and cells must not steer the terminal."""
    return "\n".join(re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", " ", line) for line in lines)


def problem_line(problem: Problem) -> str:
    return f"{'Error' if problem.fatal else 'Note'}: {problem.source}: {problem.cause}"
