"""A worker's process. It reads a `Setup`, prints its address when it is ready, and ends with its input."""

import os
import pickle
import sys
import threading
from contextlib import ExitStack

from topoi.errors import TopoiError
from topoi.files import scratch_folder
from topoi_app.routes.guard.logs import log, start_logging


def main() -> None:
    setup, tidying = pickle.load(sys.stdin.buffer), ExitStack()

    def follow() -> None:
        """The input closes when the main process ends, even by kill -9."""
        os.read(0, 1)
        tidying.close()
        os._exit(0)

    folder = tidying.enter_context(scratch_folder())
    threading.Thread(target=follow, daemon=True).start()
    with tidying:
        from topoi_app.workers.worker import work

        work(setup, folder / "socket")


if __name__ == "__main__":
    start_logging(every_request=False)
    try:
        main()
    except Exception as error:
        log.error("%s", error, exc_info=not isinstance(error, TopoiError | OSError))
        sys.exit(1)
