"""Why a request is refused: a code for programs, a message for people, and an HTTP status."""

from enum import StrEnum

from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException


class Code(StrEnum):
    UNAUTHORIZED = "unauthorized"
    FORBIDDEN = "forbidden"
    NOT_FOUND = "not-found"
    WRONG_METHOD = "wrong-method"
    CONFLICT = "conflict"
    TOO_LARGE = "too-large"
    TOO_LONG = "too-long"
    INVALID = "invalid"
    UNREADABLE = "unreadable"
    QUEUE_FULL = "queue-full"
    FAULT = "fault"
    UNAVAILABLE = "unavailable"


STATUSES = {
    Code.UNAUTHORIZED: 401,
    Code.FORBIDDEN: 403,
    Code.NOT_FOUND: 404,
    Code.WRONG_METHOD: 405,
    Code.CONFLICT: 409,
    Code.TOO_LARGE: 413,
    Code.TOO_LONG: 413,
    Code.INVALID: 422,
    Code.UNREADABLE: 422,
    Code.QUEUE_FULL: 429,
    Code.FAULT: 500,
    Code.UNAVAILABLE: 503,
}
_HEADERS = {
    Code.UNAUTHORIZED: {"WWW-Authenticate": "Bearer"},
    Code.QUEUE_FULL: {"Retry-After": "10"},
}


class Problem(BaseModel):
    """The body of every error."""

    code: Code = Field(description="What went wrong, for a program to act on.")
    message: str = Field(description="What went wrong and what to do, for a person to read.")


class Refusal(HTTPException):
    def __init__(self, code: Code, message: str) -> None:
        super().__init__(STATUSES[code], message, _HEADERS.get(code))
        self.problem = Problem(code=code, message=message)
