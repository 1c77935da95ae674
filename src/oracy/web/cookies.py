"""What a browser keeps: a teacher's sign-in, who is learning here, and who was here before."""

import time
from dataclasses import dataclass

from fastapi import Request, Response

from oracy.web.access import COOKIE, SESSION_SECONDS, Access
from oracy.web.storage import names
from oracy.web.storage.records import Sitting

_LEARNER, _SEATS = "oracy-learner", "oracy-seats"
VISIT_SECONDS = 3600
_YEAR_SECONDS = 365 * 86400
_MOST_SEATS = 200
_DIGITS = 6
# Seats that are no learner's: someone signed out, and someone opened the start page.
_NOBODY, _STRANGER = "-" * 2 * _DIGITS, "_" * 2 * _DIGITS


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
        self._seat(response, self._seat_of(code, name))

    def end_visit(self, response: Response) -> None:
        """Someone has come to the start page, who may be the next pupil."""
        response.delete_cookie(_LEARNER)
        if self._seats():
            self._seat(response, _STRANGER)

    def sign_out(self, response: Response) -> None:
        response.delete_cookie(_LEARNER)
        self._seat(response, _NOBODY)

    def has_left(self, sitting: Sitting) -> bool:
        """Whether its learner gave up this browser, where its link is one press of Back away.

        A report closes as soon as anyone else may be here. A test under way waits until someone
        is, since its learner may only have opened the class's link again.
        """
        if sitting.owner is None or sitting.owner == self.code:
            return False
        own, seats = self._seat_of(sitting.owner, sitting.learner), self._seats()
        # By the name too, since a teacher can change either that or the code.
        for part in (slice(_DIGITS), slice(_DIGITS, None)):
            if found := [at for at, seat in enumerate(seats) if seat[part] == own[part]]:
                seat, *later = seats[found[0] :]
                others = [s for s in later if s != _STRANGER and s[_DIGITS:] != seat[_DIGITS:]]
                return bool(later if sitting.finished else others)
        return False

    def see_through(self, response: Response, sitting: Sitting) -> None:
        """Whoever may go on with a test here, and ends it, is shown its report."""
        if self._seats() and sitting.owner and not self.has_left(sitting):
            self._seat(response, self._seat_of(sitting.owner, sitting.learner))

    def _seat_of(self, code: str, name: str) -> str:
        return self._short(code) + self._short(names.identity(name))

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
