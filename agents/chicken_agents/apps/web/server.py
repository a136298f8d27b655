"""Starting and stopping the server."""

import errno
import socket
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from filelock import FileLock, Timeout

from chicken_agents.apps.web.app import make_app
from chicken_agents.apps.web.site import Settings, Site
from chicken_envs import BadInput

_PORT_REFUSED = (errno.EADDRINUSE, errno.EACCES)


def listen(host: str, port: int) -> socket.socket:
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        # With its protocol named, asyncio turns Nagle's algorithm off, which would add 40 ms to most replies.
        return socket.socket(family, kind, protocol, socket.create_server(address[:2], family=family).detach())
    except (socket.gaierror, UnicodeError):
        raise BadInput(f"Cannot listen on {host}, port {port}: no such address. Check --host.") from None
    except OSError as error:
        cure = "Choose another with --port." if error.errno in _PORT_REFUSED else "Check --host."
        reason = str(error.strerror or error).partition(" (while")[0]  # create_server adds the address again
        raise BadInput(f"Cannot listen on {host}, port {port}: {reason}. {cure}") from None


@contextmanager
def open_site(settings: Settings) -> Iterator[Site]:
    """The site, with its folder to itself: a second server would hold its own, stale copies of the games."""
    if settings.data.is_file():
        raise BadInput(f"{settings.data} is a file. --data takes a folder.")
    settings.data.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(settings.data / "server.lock").acquire(blocking=False)
    except Timeout:
        raise BadInput(f"Another server is using {settings.data}. Stop it, or choose another --data.") from None
    with lock:
        site = Site(settings)
        try:
            yield site
        finally:
            site.store.close()


class Server(uvicorn.Server):
    def __init__(self, site: Site) -> None:
        # No access log: every address in it would be somebody's secret link.
        # No logging config either: applying one closes every handler that the program already has.
        quiet = {"log_level": "warning", "access_log": False, "server_header": False, "log_config": None}
        super().__init__(
            uvicorn.Config(make_app(site), lifespan="off", timeout_keep_alive=60, timeout_graceful_shutdown=3, **quiet)  # type: ignore[arg-type]
        )
        self._site = site

    def stop(self) -> None:
        self.should_exit = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._site.games.close()
        await super().shutdown(sockets)
