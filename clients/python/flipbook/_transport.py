"""One request, with its deadline and its retries."""

import json
import random
import selectors
import socket
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException, HTTPMessage, HTTPResponse, HTTPSConnection
from typing import Any
from urllib.parse import urlsplit


class FlipbookError(Exception):
    """A call failed.

    `code` is the server's, or "network", "timeout", "cut-stream" or "bad-answer". `status` is the
    HTTP status, or 0. `problem` is the server's whole problem, with its "errors", or None.
    """

    def __init__(
        self, code: str, detail: str, status: int = 0, problem: dict[str, Any] | None = None
    ) -> None:
        super().__init__(code, detail, status, problem)
        self.code, self.detail, self.status, self.problem = code, detail, status, problem

    def __str__(self) -> str:
        errors = (self.problem or {}).get("errors", [])
        return "; ".join(map(_describe, errors)) or self.detail


def _describe(error: dict[str, Any]) -> str:
    """One of a problem's errors, after the place that it is about."""
    position = ", ".join(f"{key} {error[key]}" for key in ("line", "column") if error.get(key))
    parts = (error.get("pointer"), position, error.get("detail"))
    return ": ".join(filter(None, parts))


def parse_answer(body: bytes, status: int = 0) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(answer := json.loads(body), dict):
            return answer
    raise FlipbookError("bad-answer", "the answer is not a JSON object", status)


def problem_error(problem: dict[str, Any]) -> FlipbookError:
    return FlipbookError(problem["code"], problem["detail"], problem["status"], problem)


def cut_stream() -> FlipbookError:
    return FlipbookError("cut-stream", "the stream broke off before its end")


@dataclass(frozen=True)
class Request:
    method: str
    target: str  # The path and query.
    body: bytes | None = None
    content_type: str = "application/octet-stream"
    once: bool = False  # Unsafe to repeat if the server may have acted on it.


@dataclass
class Answer:
    connection: HTTPConnection
    socket: socket.socket  # The connection forgets it if the server means to close.
    response: HTTPResponse
    body: bytes = b""  # Empty for a stream.

    def read(self, timeout: float) -> bytes:
        """The next piece of the body, which is empty at its end."""
        if self.response.isclosed():
            return b""
        self.socket.settimeout(timeout)
        piece = self.response.read1(1 << 18)
        if not piece and self.response.length:
            raise HTTPException("the answer ends early")
        return piece

    def close(self) -> None:
        self.response.close()
        self.connection.close()


def _left(deadline: float) -> float:
    left = deadline - time.monotonic()
    if left <= 0:
        raise TimeoutError
    return left


def _is_dropped(connection: HTTPConnection) -> bool:
    with selectors.DefaultSelector() as selector:
        selector.register(connection.sock, selectors.EVENT_READ)
        return bool(selector.select(0))


class Transport:
    def __init__(
        self, url: str, token: str | None, signing_key: str | None, timeout: float, attempts: int
    ) -> None:
        self.url = url.rstrip("/")
        self.signing_key = signing_key
        self._parts = urlsplit(self.url)
        if self._parts.scheme not in ("http", "https"):
            raise ValueError(f"expected a URL that begins with http:// or https://, got {url!r}")
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._timeout = timeout
        self._attempts = attempts
        self._idle: list[HTTPConnection] = []  # pop and append are atomic, so threads may share it.

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def call(self, request: Request) -> tuple[HTTPMessage, bytes]:
        answer = self._send(request, streams=False)
        answer.response.close()
        if answer.connection.sock:
            self._idle.append(answer.connection)
        return answer.response.headers, answer.body

    def open(self, request: Request) -> Answer:
        """Returns once the headers are in. The caller closes the answer."""
        return self._send(request, streams=True)

    def pieces(self, answer: Answer) -> Iterator[bytes]:
        try:
            yield from iter(lambda: answer.read(self._timeout), b"")
        except TimeoutError as cause:
            raise self._too_slow() from cause
        except (OSError, HTTPException) as cause:
            raise cut_stream() from cause

    def _too_slow(self) -> FlipbookError:
        return FlipbookError("timeout", f"the server took more than {self._timeout} s")

    def _connection(self, deadline: float) -> HTTPConnection:
        with suppress(IndexError):
            while _is_dropped(connection := self._idle.pop()):
                connection.close()
            return connection
        kind = HTTPSConnection if self._parts.scheme == "https" else HTTPConnection
        connection = kind(self._parts.netloc, timeout=_left(deadline))
        connection.connect()
        return connection

    def _attempt(self, request: Request, streams: bool, deadline: float) -> Answer:
        connection = self._connection(deadline)
        try:
            stream = connection.sock
            stream.settimeout(_left(deadline))
            headers = {**self._headers, "Content-Type": request.content_type}
            # A server that refuses a body stops reading it, and has still said why.
            with suppress(BrokenPipeError, ConnectionResetError):
                target = self._parts.path + request.target
                connection.request(request.method, target, request.body, headers)
            stream.settimeout(_left(deadline))
            answer = Answer(connection, stream, connection.getresponse())
            if not streams or answer.response.status >= 300:
                with closing(answer.response):
                    answer.body = b"".join(iter(lambda: answer.read(_left(deadline)), b""))
            return answer
        except BaseException:
            connection.close()
            raise

    def _send(self, request: Request, streams: bool) -> Answer:
        deadline = time.monotonic() + self._timeout
        attempt = 0
        while True:
            attempt += 1
            wait = 0.05 * 2 ** min(attempt, 6)
            try:
                answer = self._attempt(request, streams, deadline)
            except TimeoutError as cause:
                raise self._too_slow() from cause
            except (OSError, HTTPException) as cause:
                error = FlipbookError("network", f"{self.url}: {cause}")
                error.__cause__ = cause
            else:
                if answer.response.status < 300:
                    return answer
                answer.close()
                error = _refusal(answer)
                asked = answer.response.headers.get("Retry-After", "")
                wait = int(asked) if asked.isdecimal() else wait
            is_lost = error.code == "network" or error.status == 502
            may_repeat = error.status in (429, 503) or (is_lost and not request.once)
            wait *= random.uniform(1, 1.25)  # Or all who were refused would come back at once.
            if not may_repeat or attempt >= self._attempts or time.monotonic() + wait >= deadline:
                raise error
            time.sleep(wait)


def _refusal(answer: Answer) -> FlipbookError:
    status = answer.response.status
    if answer.response.headers.get_content_type() == "application/problem+json":
        return problem_error(parse_answer(answer.body, status))
    return FlipbookError("bad-answer", f"the server answered {status} without a problem", status)
