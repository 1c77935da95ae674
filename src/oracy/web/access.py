"""Who may come in: the teacher's secret, signed-in teachers, and the class code."""

import base64
import hmac
import secrets
from pathlib import Path

from oracy.core.errors import UsageError
from oracy.core.files import atomic
from oracy.web.storage.sign_ins import SignIns

COOKIE = "oracy-teacher"
SESSION_SECONDS = 12 * 3600
_SHORTEST_SECRET = 16


class Access:
    def __init__(self, folder: Path, sign_ins: SignIns) -> None:
        self.path = folder / "secret"
        if not self.path.exists():
            with atomic(self.path) as draft:
                draft.touch(0o600)
                draft.write_text(secrets.token_hex(24) + "\n")
        self.secret = self.path.read_text("utf-8-sig").strip()
        if len(self.secret) < _SHORTEST_SECRET:
            raise UsageError(
                f"{self.path}: the secret is shorter than {_SHORTEST_SECRET} characters. "
                "Delete the file, and a new one is made."
            )
        digest = hmac.digest(self.secret.encode(), b"class code", "sha256")
        self.class_code = base64.b32encode(digest).decode()[:10]
        self._sign_ins = sign_ins

    def digest(self, text: str) -> str:
        """It gives nothing of the text away, and changes with the secret."""
        return hmac.digest(self.secret.encode(), f"digest {text}".encode(), "sha256").hex()

    def is_secret(self, given: str) -> bool:
        return _equal(given.strip(), self.secret)

    def is_bearer(self, authorization: str) -> bool:
        scheme, _, given = authorization.partition(" ")
        return scheme.lower() == "bearer" and self.is_secret(given)

    def is_class_code(self, given: str) -> bool:
        return _equal("".join(given.split()).upper(), self.class_code)

    def sign_in(self, name: str) -> str:
        """A cookie that stands for this teacher."""
        cookie = secrets.token_urlsafe(32)
        self._sign_ins.add(self.digest(cookie), name, SESSION_SECONDS)
        return cookie

    def sign_out(self, cookie: str) -> None:
        self._sign_ins.remove(self.digest(cookie))

    def teacher(self, cookie: str) -> str | None:
        return self._sign_ins.name(self.digest(cookie))


def _equal(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())
