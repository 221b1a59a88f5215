"""The client, and the three sources, which have the same outputs."""

from __future__ import annotations

import hmac
import math
import secrets
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any, Literal, cast
from urllib.parse import quote, urlencode

from . import _json, _streams
from ._streams import Picture
from ._transport import FlipbookError, Request, Transport, parse_answer, problem_error
from .types import State

# As seconds this is the year 5138, and as milliseconds 1973.
_EXPIRES_IN_MS = 10**11

# A file's text or bytes, or a mapping that is sent as JSON.
Content = str | bytes | Mapping[str, Any]
# A list is joined with commas, and None is left out.
Param = str | float | bool | Sequence[str] | None
MovieFormat = Literal["gif", "apng", "webp", "mp4", "webm"]


def _to_bytes(content: Content) -> bytes:
    if isinstance(content, Mapping):
        content = _json.dumps(content)
    return content.encode() if isinstance(content, str) else content


def _to_text(value: Param) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Sequence) and not isinstance(value, str):
        return ",".join(value)
    return str(value)


def _query(params: Mapping[str, Param]) -> str:
    """With its "?", unless it is empty."""
    given = {}
    for name, value in params.items():
        if isinstance(value, float) and not math.isfinite(value):
            raise FlipbookError("bad-parameter", f"{name}: expected a finite number, got {value}")
        if value is not None:
            given["from" if name == "from_" else name] = _to_text(value)
    return "?" + urlencode(given, quote_via=quote) if given else ""


def _quote(name: str) -> str:
    return name.translate({ord('"'): "%22", ord("\r"): "%0D", ord("\n"): "%0A"})


def _form(parts: Sequence[tuple[str, str, Content]], target: str = "/v1") -> Request:
    boundary = secrets.token_hex(16)
    body = bytearray()
    for field, name, content in parts:
        names = f'name="{_quote(field)}"; filename="{_quote(name)}"'
        disposition = f"Content-Disposition: form-data; {names}"
        body += f"--{boundary}\r\n{disposition}\r\n\r\n".encode() + _to_bytes(content) + b"\r\n"
    body += f"--{boundary}--\r\n".encode()
    return Request("POST", target, bytes(body), f"multipart/form-data; boundary={boundary}")


class Source:
    """The outputs take the HTTP interface's parameters as keywords, with `from_` for "from"."""

    def __init__(self, transport: Transport, base: Request) -> None:
        self._transport = transport
        self._base = base

    def _request(self, output: str, params: Mapping[str, Param]) -> Request:
        query = _query(params)
        return replace(self._base, target=f"{self._base.target}/{quote(output, safe='')}{query}")

    def _json(self, request: Request) -> dict[str, Any]:
        return parse_answer(self._transport.call(request)[1])

    def frame(self, **params: Param) -> Picture:
        headers, body = self._transport.call(self._request("frame", params))
        return _streams.to_picture(body, headers, headers)

    def state(self, **params: Param) -> State:
        return cast(State, self._json(self._request("state", params)))

    def movie(self, format: MovieFormat, **params: Param) -> bytes:
        """A range as one file."""
        return self._transport.call(self._request("frames", {**params, "format": format}))[1]

    def frames(self, **params: Param) -> Generator[Picture, None, None]:
        """PNGs, or raw pixels with format="rgba". It connects when the first item is asked for."""
        with closing(self._transport.open(self._request("frames", params))) as answer:
            yield from _streams.pictures(answer.response.headers, self._transport.pieces(answer))

    def states(self, **params: Param) -> Generator[State, None, None]:
        """Whole states, also with delta=True. It connects when the first item is asked for."""
        with closing(self._transport.open(self._request("states", params))) as answer:
            yield from _streams.states(answer.response.headers, self._transport.pieces(answer))


class Inline(Source):
    """A document that is sent with each request."""

    def check(self) -> None:
        """Raises the problem if the document is not valid."""
        self._json(self._request("check", {}))

    def store(self) -> StoredDocument:
        return StoredDocument(
            self._transport, "documents", self._json(self._request("documents", {}))["id"]
        )


class Stored(Source):
    """What the server keeps under an id: a document, or a session."""

    def __init__(self, transport: Transport, kind: str, id: str) -> None:
        super().__init__(transport, Request("GET", f"/v1/{kind}/{quote(id, safe='')}"))
        self.id = id

    def link(self, output: str, **params: Param) -> str:
        """The URL of an output ("frame", "frames.gif", "socket" and so on). No request is made.

        It is signed if the client has a key, and `expires`, in Unix seconds, limits its life.
        """
        expires = str(params.get("expires")).partition(".")[0]
        if expires.isdecimal() and int(expires) >= _EXPIRES_IN_MS:
            detail = "expires: expected Unix seconds, but this is a time in milliseconds"
            raise FlipbookError("bad-parameter", detail)
        url, target = self._transport.url, self._request(output, params).target
        if key := self._transport.signing_key:
            signature = hmac.new(key.encode(), target.encode(), "sha256").hexdigest()
            target += f"{'&' if '?' in target else '?'}sig={signature}"
        return (url.replace("http", "ws", 1) if output == "socket" else url) + target

    def delete(self) -> None:
        self._transport.call(replace(self._base, method="DELETE", once=True))


class StoredDocument(Stored):
    def fill(
        self,
        *,
        data: Mapping[str, Any] | None = None,
        set: Mapping[str, Any] | None = None,
        assets: Mapping[str, Content] | None = None,
    ) -> Source:
        """The document with other values, which are sent with each request. Nothing is stored.

        `data` has members of its data, `set` properties named as "ID.PROPERTY", and `assets` the
        files of assets by the assets' names.
        """
        values = {"data": dict(data or {}), "set": dict(set or {})}
        parts = [(name, name, content) for name, content in (assets or {}).items()]
        form = _form([("values", "values", values), *parts], self._base.target)
        return Source(self._transport, form)


class Session(Stored):
    def step(
        self,
        commands: Sequence[Mapping[str, Any]] = (),
        *,
        ticks: int | None = None,
        key: str | None = None,
        **params: Param,
    ) -> State:
        """Applies the commands, then the ticks: by default, one tick.

        The key is random by default, so that the step applies once however often it is sent.
        """
        step: dict[str, Any] = {"commands": list(commands), "key": key or secrets.token_hex(12)}
        if ticks is not None:
            step["ticks"] = ticks
        request = self._request("step", params)
        return cast(State, self._json(replace(request, method="POST", body=_to_bytes(step))))

    def replay(self) -> dict[str, Any]:
        """A document that reproduces the session."""
        return self._json(self._request("replay", {}))


class Flipbook:
    """A client for one Flipbook server. Threads may share it.

    `timeout` is in seconds, for a call with its retries and for silence in a stream. `attempts` is
    how often a call is tried, where trying again is safe.
    """

    def __init__(
        self,
        url: str = "http://localhost:8080",
        *,
        token: str | None = None,
        signing_key: str | None = None,
        timeout: float = 60,
        attempts: int = 3,
    ) -> None:
        self._transport = Transport(url, token, signing_key, timeout, attempts)

    def close(self) -> None:
        """Closes the connections that are kept between calls."""
        self._transport.close()

    def __enter__(self) -> Flipbook:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def inline(
        self, document: Content, files: Mapping[str, Content] | None = None, name: str | None = None
    ) -> Inline:
        """A document that is sent with each request, with the files that it uses by their paths.

        `name` is its own path, to which those in it are relative.
        """
        if not files and not name:
            return Inline(self._transport, Request("POST", "/v1", _to_bytes(document)))
        parts = [("file", path, content) for path, content in (files or {}).items()]
        return Inline(self._transport, _form([("document", name or "document", document), *parts]))

    def document(self, id: str) -> StoredDocument:
        return StoredDocument(self._transport, "documents", id)

    def session(self, id: str) -> Session:
        return Session(self._transport, "sessions", id)

    def start(self, document: str | Mapping[str, Any], **options: Any) -> Session:
        """Makes a session from a document or its id, with options such as clock="realtime".

        `data` replaces members of the document's data. Without a `seed`, here or in the document,
        a session that has Lua gets a random one.
        """
        body = _to_bytes({"document": document, **options})
        return self.session(self._create(Request("POST", "/v1/sessions", body, once=True)))

    def steps(
        self, steps: Sequence[Mapping[str, Any]], **params: Param
    ) -> list[State | FlipbookError]:
        """Steps many sessions in one request. Each result is that step's state, or its error.

        A step has "session", an id, and may have "commands", "ticks" and "key".
        """
        keyed = [
            {**step, "key": secrets.token_hex(12)} if step.get("key") is None else dict(step)
            for step in steps
        ]
        request = Request("POST", f"/v1/steps{_query(params)}", _to_bytes({"steps": keyed}))
        results = parse_answer(self._transport.call(request)[1])["results"]
        return [problem_error(one["error"]) if "error" in one else one for one in results]

    def upload(self, content: Content, *, ttl: int | None = None) -> str:
        """Stores an asset, and returns its id. It goes after `ttl` ms without use, if given."""
        query = "" if ttl is None else "?" + urlencode({"ttl": ttl})
        return self._create(Request("POST", f"/v1/assets{query}", _to_bytes(content)))

    def _create(self, request: Request) -> str:
        return str(parse_answer(self._transport.call(request)[1])["id"])
