"""Tables on disk. They open by memory map, so a row is read only when it is asked for."""

from pathlib import Path

import pyarrow as pa
from pyarrow import ipc


def save_table(path: Path, table: pa.Table) -> None:
    with ipc.new_file(str(path), table.schema) as writer:
        writer.write_table(table.combine_chunks())


def load_table(path: Path) -> pa.Table:
    return ipc.open_file(pa.memory_map(str(path))).read_all()
