"""What every request passes first: it must come from this site's own pages, and be small."""

import ipaddress
from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from chicken_agents.apps.web.refusal import Refusal

LARGEST_BODY = 16 * 1024
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_RAW_HEADERS = Headers(HEADERS).raw


class Guard:
    def __init__(self, app: ASGIApp, hosts: Iterable[str] = ()) -> None:
        self._app, self._hosts = app, {"localhost", *(host.lower() for host in hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = b"no-cache" if scope["path"].startswith("/static/") else b"no-store"
                message["headers"] = [*message["headers"], *_RAW_HEADERS, (b"cache-control", caching)]
            await send(message)

        async def receive_body() -> Message:
            return unread.pop() if unread else await receive()

        try:
            headers = Headers(scope=scope)
            self._check_sender(scope, headers)
            unread: list[Message] = [{"type": "http.request", "body": await _small_body(headers, receive)}]
        except Refusal as refusal:
            words, status = str(refusal), refusal.status
            is_page = not scope["path"].startswith("/api/")
            answer = PlainTextResponse(words, status) if is_page else JSONResponse({"error": words}, status)
            return await answer(scope, receive, send_with_headers)
        await self._app(scope, receive_body, send_with_headers)

    def _check_sender(self, scope: Scope, headers: Headers) -> None:
        host = headers.get("host", "").lower()
        if not self._is_ours(host):
            raise Refusal(403, "This server does not answer to that name. Its owner can add it with --allow-host.")
        follows_a_link = scope["method"] == "GET" and not scope["path"].startswith("/api/")
        own_origin = headers.get("origin", f"http://{host}").lower() in (f"http://{host}", f"https://{host}")
        own_site = headers.get("sec-fetch-site", "none") in ("same-origin", "none")
        if not own_origin or not (own_site or follows_a_link):
            raise Refusal(403, "Requests from other sites are refused.")
        if scope["method"] == "POST" and headers.get("content-type", "").partition(";")[0] != "application/json":
            raise Refusal(415, "Send JSON, with the Content-Type application/json.")

    def _is_ours(self, host: str) -> bool:
        """Another site can point its own name at this machine, but it cannot serve its pages from our address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._hosts or bool(ipaddress.ip_address(name))
        except ValueError:
            return False


async def _small_body(headers: Headers, receive: Receive) -> bytes:
    body, more, promised = b"", True, headers.get("content-length", "0")
    too_large = not promised.isdecimal() or len(promised) > 9 or int(promised) > LARGEST_BODY
    while more and not too_large:
        message = await receive()
        body, more = body + message.get("body", b""), message.get("more_body", False)
        too_large = len(body) > LARGEST_BODY
    if too_large:
        raise Refusal(413, f"A request may hold at most {LARGEST_BODY:,} bytes.")
    return body
