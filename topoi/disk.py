"""Running out of room."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from topoi.errors import TopoiError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def explaining_full_disk(place: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        # NumPy reports a short write without a number, and `copytree` joins its errors as text.
        causes = [cause for code in _NO_ROOM if (cause := os.strerror(code)) in str(error)]
        if not causes and not ("requested and" in str(error) and "written" in str(error)):
            raise
        raise TopoiError(
            f"There is no room to write to {place}{f' ({causes[0]})' if causes else ''}; "
            "make room, then run the command again."
        ) from error
