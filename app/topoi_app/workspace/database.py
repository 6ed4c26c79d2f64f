"""The workspace's file and its schema version."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from topoi.errors import TopoiError, Unavailable
from topoi.i18n import _

# Folder N holds the SQL that leads from version N - 1 to N. A released one never changes.
_MIGRATIONS = Path(__file__).parent / "migrations"
VERSION = max(int(folder.name) for folder in _MIGRATIONS.iterdir())


class Workspace:
    def __init__(self, path: Path) -> None:
        self.path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        # It holds private notes and password hashes.
        path.touch(mode=0o600)
        self._idle: list[sqlite3.Connection] = []
        with _explaining(path), closing(self._connect()) as connection:
            connection.execute("PRAGMA journal_mode = WAL")
        with self.writing() as connection:
            _migrate(connection, path)
        # While one connection stays open, SQLite keeps its side files, so reading needs no free disk.
        self._held = self._connect()
        self._looking = threading.Lock()
        self.revision()

    def revision(self) -> int:
        """Changes with every write, by any process."""
        with self._looking, _explaining(self.path):
            return self._held.execute("PRAGMA data_version").fetchall()[0][0]

    def settle(self) -> None:
        """Empty the write-ahead log into the file, waiting for readers who were in the way."""
        self.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def rows(self, sql: str, *values: object) -> list[sqlite3.Row]:
        """On a connection that is kept, since a new one takes longer to read the schema than to answer."""
        with _explaining(self.path):
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self._connect()
            found = connection.execute(sql, values).fetchall()
        self._idle.append(connection)
        return found

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, which is on the disk when the block ends."""
        with _explaining(self.path), closing(self._connect()) as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self.path, timeout=30, isolation_level=None, check_same_thread=False)
        connection.row_factory = sqlite3.Row
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA foreign_keys = ON")
        # People copy the file without its log, so every write goes on into the file at once.
        connection.execute("PRAGMA wal_autocheckpoint = 1")
        return connection


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if isinstance(error, sqlite3.IntegrityError | sqlite3.ProgrammingError):
            raise
        raise Unavailable(
            _(
                "The workspace cannot be used (%(cause)s); check %(file)s and its disk.",
                cause=error,
                file=path.name,
            )
        ) from error


def _migrate(connection: sqlite3.Connection, path: Path) -> None:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > VERSION:
        raise TopoiError(
            f"{path} has schema version {version} and this Topoi knows {VERSION}; upgrade Topoi."
        )
    for step in range(version + 1, VERSION + 1):
        for script in sorted((_MIGRATIONS / str(step)).glob("*.sql")):
            # One by one, since `executescript` would end the transaction.
            for statement in script.read_text(encoding="utf-8").split(";\n"):
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {step}")
