"""Putting the app on a port."""

import asyncio
import logging
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from ipaddress import ip_address
from threading import Thread

import uvicorn
from fastapi import FastAPI
from fastapi.middleware.trustedhost import TrustedHostMiddleware

from dpage.errors import DpageError

log = logging.getLogger(__name__)

LOOPBACK = "127.0.0.1"
GRACE = 2.0  # seconds that a stopping server, with nothing left to answer, waits for slow clients


class Server(uvicorn.Server):
    """When told to stop, it waits for the model however long that takes, but not for a client.

    uvicorn's own timeout would cut both short, and without it one stalled upload is enough to keep
    the server running.
    """

    def __init__(self, app: FastAPI) -> None:
        super().__init__(uvicorn.Config(app, log_level="warning", access_log=False))
        self.app = app

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        dropping = asyncio.create_task(self._drop_stalled_clients())
        await super().shutdown(sockets)
        dropping.cancel()

    async def _drop_stalled_clients(self) -> None:
        clock = asyncio.get_running_loop().time
        last_busy = clock()
        while clock() - last_busy < GRACE:
            await asyncio.sleep(0.05)
            last_busy = clock() if self.app.state.answering else last_busy
        for connection in list(self.server_state.connections):
            connection.transport.abort()


@contextmanager
def in_background(app: FastAPI) -> Iterator[int]:
    """Serve from a thread, on a free port of loopback, which is yielded."""
    with bound(LOOPBACK, 0) as listener:
        server, port = listening(app, listener, LOOPBACK), listener.getsockname()[1]
        thread = Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            yield port
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def bound(host: str, port: int) -> Iterator[socket.socket]:
    """It does not listen yet, so a client is refused rather than kept waiting for the model."""
    with ExitStack() as stack:
        try:
            *kind, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
            listener = stack.enter_context(socket.socket(*kind))
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            listener.bind(address)
        except (OSError, UnicodeError) as error:
            raise DpageError(f"cannot listen on {host}, port {port}: {error}") from None
        yield listener


def listening(app: FastAPI, listener: socket.socket, host: str) -> Server:
    """Connections are accepted from now on, and answered once the result is run."""
    if ip_address(listener.getsockname()[0]).is_loopback:
        # Otherwise any web site could use the server, by pointing its own name at this address.
        names = ["localhost", host, address_of(listener)[0]]
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=names)
    else:
        log.warning("anyone who can reach this port can use it: there is no password or TLS")
    listener.listen()
    return Server(app)


def address_of(listener: socket.socket) -> tuple[str, int]:
    """As a URL writes it."""
    host, port = listener.getsockname()[:2]
    return f"[{host}]" if ":" in host else host, port
