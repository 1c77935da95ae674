"""What every request passes before any of its body is read, and the headers of every reply."""

import re
from collections.abc import Callable
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from oracy.web.access import COOKIE, Access
from oracy.web.refusals import Code, Refusal
from oracy.web.settings import MEGABYTE, Settings, is_loopback

SIGN_IN = "/teacher/sign-in"
_ANSWER = re.compile(r"/t/[^/]+/tasks/[^/]+/answers/[^/]+")
_UPLOAD = re.compile(r"/api/.*|/teacher/(.*/)?upload|/teacher/assignments/load")
_ASSIGNMENT = re.compile(r"/teacher/assignments/(new|\d+/edit)")
_POLICY = (
    "default-src 'none'; script-src 'self' {scripts}; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; media-src 'self' blob:; connect-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'"
)


class Guard:
    def __init__(
        self,
        app: ASGIApp,
        settings: Settings,
        access: Access,
        scripts: str,
        refuse: Callable[[Request, Refusal], Response],
    ) -> None:
        self._app = app
        self._settings = settings
        self._access = access
        self._refuse = refuse
        self._public = urlsplit((settings.public_url or "").lower())
        self._headers = {
            "Content-Security-Policy": _POLICY.format(scripts=scripts),
            "Referrer-Policy": "same-origin",
            "X-Content-Type-Options": "nosniff",
            "Cross-Origin-Resource-Policy": "same-origin",
            "X-Robots-Tag": "noindex",
            "Cache-Control": "no-store",
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(self._headers)
            await send(message)

        request = Request(scope)
        try:
            self._check_host(request)
            self._check_origin(request)
            self._check_secret(request)
            limited = self._limited(request, receive)
        except Refusal as refusal:
            return await self._refuse(request, refusal)(scope, receive, send_with_headers)
        await self._app(scope, limited, send_with_headers)

    def _check_host(self, request: Request) -> None:
        # Another site can point its own name at this machine, and so pass for the same origin.
        host = re.sub(r":\d+$", "", request.headers.get("host", "").lower()).strip("[]")
        local = is_loopback(self._settings.host)
        if local and not is_loopback(host) and host != self._public.hostname:
            raise Refusal(
                Code.FORBIDDEN,
                "This server does not answer to that name. Start it with --public-url.",
            )

    def _check_origin(self, request: Request) -> None:
        if request.method in ("GET", "HEAD"):
            return
        origin = request.headers.get("origin")
        ours = {request.headers.get("host", "").lower(), self._public.netloc} - {""}
        foreign = origin is not None and origin.lower().partition("://")[2] not in ours
        if foreign or request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
            raise Refusal(Code.FORBIDDEN, "Another site may not send requests to this server.")

    def _check_secret(self, request: Request) -> None:
        path = request.scope["path"]
        if not path.startswith(("/api", "/teacher")) or path == SIGN_IN:
            return
        teacher = None
        if self._access.is_bearer(request.headers.get("authorization", "")):
            teacher = "API"
        elif path.startswith("/teacher"):
            teacher = self._access.teacher(request.cookies.get(COOKIE, ""))
        if teacher is None:
            raise Refusal(
                Code.UNAUTHORIZED,
                'Send the header "Authorization: Bearer SECRET". The secret is in the file '
                '"secret" in the server\'s data folder.',
            )
        request.state.teacher = teacher

    def _limited(self, request: Request, receive: Receive) -> Receive:
        limits, path = self._settings.limits, request.scope["path"]
        if _UPLOAD.fullmatch(path):
            limit = limits.upload_bytes
        elif _ASSIGNMENT.fullmatch(path):
            limit = limits.form_bytes
        else:
            limit = limits.answer_bytes if _ANSWER.fullmatch(path) else limits.field_bytes
        received = 0

        def check(size: int) -> None:
            if size > limit:
                message = f"The upload is larger than the limit of {limit / MEGABYTE:g} MB."
                raise Refusal(Code.TOO_LARGE, message)

        async def receive_counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            check(received)
            return message

        # The HTTP server has already refused a length that is not a number.
        check(int(request.headers.get("content-length", 0)))
        return receive_counted
