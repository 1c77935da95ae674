"""What a browser keeps: a teacher's sign-in, who is learning here, and who was here before."""

import time
from dataclasses import dataclass

from fastapi import Request, Response

from oracy.web.access import COOKIE, SESSION_SECONDS, Access
from oracy.web.storage import names

_LEARNER, _SEATS = "oracy-learner", "oracy-seats"
VISIT_SECONDS = 3600
_YEAR_SECONDS = 365 * 86400
_MOST_SEATS = 200
_DIGITS = 6
_NOBODY = "-" * 2 * _DIGITS


def set_teacher(request: Request, response: Response, value: str) -> None:
    response.set_cookie(
        COOKIE,
        value,
        SESSION_SECONDS,
        path="/teacher",
        httponly=True,
        samesite="strict",
        secure=_is_secure(request),
    )


@dataclass(frozen=True)
class Browser:
    """A learner's browser. Unless they say that it is their own, it is taken to be shared."""

    request: Request
    access: Access

    @property
    def code(self) -> str | None:
        """The personal code of whoever is here."""
        code, _, until = self.request.cookies.get(_LEARNER, "").partition(".")
        ended = until and not (until.isdecimal() and time.time() < float(until))
        return None if ended else code or None

    @property
    def remembers(self) -> bool:
        return self.code is not None and self.request.cookies[_LEARNER] == self.code

    def admit(self, response: Response, code: str, name: str, *, remember: bool) -> None:
        """For a year, or else for a visit, which also ends when the browser closes."""
        if remember:
            self._set(response, _LEARNER, code, _YEAR_SECONDS)
        else:
            self._set(response, _LEARNER, f"{code}.{time.time() + VISIT_SECONDS:.0f}", None)
        self._seat(response, self._short(code) + self._short(names.identity(name)))

    def end_visit(self, response: Response) -> None:
        response.delete_cookie(_LEARNER)

    def sign_out(self, response: Response) -> None:
        self.end_visit(response)
        self._seat(response, _NOBODY)

    def has_left(self, code: str) -> bool:
        """Whether that learner signed out here, or gave way to another.

        Their tests' links are still in this browser's history, one press of Back away.
        """
        seats = self._seats()
        at = next((at for at, seat in enumerate(seats) if seat.startswith(self._short(code))), None)
        return at is not None and len({seat[_DIGITS:] for seat in seats[at:]}) > 1

    def _seats(self) -> list[str]:
        """Those who have used this browser, in order: digests of a code and of a name."""
        return [seat for seat in self.request.cookies.get(_SEATS, "").split(".") if seat]

    def _seat(self, response: Response, seat: str) -> None:
        others = [each for each in self._seats() if each[:_DIGITS] != seat[:_DIGITS]]
        self._set(response, _SEATS, ".".join([*others, seat][-_MOST_SEATS:]), _YEAR_SECONDS)

    def _short(self, text: str) -> str:
        return self.access.digest(text)[:_DIGITS]

    def _set(self, response: Response, name: str, value: str, seconds: int | None) -> None:
        # Lax, since learners come by a link on another site, such as their school's.
        secure = _is_secure(self.request)
        response.set_cookie(name, value, seconds, httponly=True, samesite="lax", secure=secure)


def _is_secure(request: Request) -> bool:
    return "https" in (request.url.scheme, request.headers.get("origin", "").split(":")[0])
