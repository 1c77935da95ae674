"""Who is signed in, kept through a restart."""

import time

from oracy.web.storage.database import Database


class SignIns:
    """Read from memory, since every request asks and must not wait for the database."""

    def __init__(self, database: Database) -> None:
        self._database = database
        rows = database.run("SELECT digest, name, expires FROM sign_ins")
        self._known: dict[str, tuple[str, float]] = {row[0]: (row[1], row[2]) for row in rows}

    def add(self, digest: str, name: str, seconds: float) -> None:
        expires = time.time() + seconds
        with self._database.transaction():
            self._database.run("DELETE FROM sign_ins WHERE expires < ?", time.time())
            self._database.insert("sign_ins", digest=digest, name=name, expires=expires)
        self._known[digest] = name, expires

    def remove(self, digest: str) -> None:
        self._known.pop(digest, None)
        self._database.run("DELETE FROM sign_ins WHERE digest = ?", digest)

    def name(self, digest: str) -> str | None:
        name, expires = self._known.get(digest, (None, 0.0))
        return name if time.time() < expires else None
