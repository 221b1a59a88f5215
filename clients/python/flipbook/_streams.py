"""Cuts a stream's bytes into items."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from email.message import Message

from ._json import apply_delta
from ._transport import FlipbookError, cut_stream, parse_answer, problem_error
from .types import State


@dataclass(frozen=True)
class Picture:
    bytes: bytes = field(repr=False)
    tick: int | None  # None in a stream of raw pixels.
    width: int
    height: int
    warning: str | None


def to_picture(body: bytes, headers: Message, outer: Message) -> Picture:
    return Picture(
        body,
        int(headers["Flipbook-Tick"]) if "Flipbook-Tick" in headers else None,
        int(headers.get("Flipbook-Width", 0)),
        int(headers.get("Flipbook-Height", 0)),
        headers.get("Flipbook-Warning", outer.get("Flipbook-Warning")),
    )


class _Reader:
    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces = pieces
        self._unread = bytearray()

    def _fill(self) -> bool:
        piece = next(self._pieces, b"")
        self._unread += piece
        return bool(piece)

    def at_end(self) -> bool:
        return not self._unread and not self._fill()

    def take(self, size: int) -> bytes:
        while len(self._unread) < size:
            if not self._fill():
                raise cut_stream()
        taken = bytes(self._unread[:size])
        del self._unread[:size]
        return taken

    def line(self) -> bytes:
        scanned = 0
        while (end := self._unread.find(b"\n", scanned)) < 0:
            scanned = len(self._unread)
            if not self._fill():
                raise cut_stream()
        return self.take(end + 1).strip()


def _unreadable(headers: Message) -> FlipbookError:
    kind = headers.get_content_type()
    return FlipbookError("bad-answer", f"an answer of type '{kind}' cannot be read item by item")


def _parts(outer: Message, reader: _Reader) -> Iterator[Picture]:
    # Only the closing boundary ends the parts: a proxy may make an aborted transfer look whole.
    closing = f"--{outer.get_boundary()}--"
    headers = Message()
    while (line := reader.line().decode(errors="replace")) != closing:
        name, colon, value = line.partition(":")
        if colon:
            headers[name] = value.strip()
        elif "Content-Length" in headers:
            yield to_picture(reader.take(int(headers["Content-Length"])), headers, outer)
            headers = Message()


def pictures(headers: Message, pieces: Iterator[bytes]) -> Iterator[Picture]:
    reader = _Reader(pieces)
    if headers.get_content_maintype() == "multipart":
        yield from _parts(headers, reader)
        return
    blank = to_picture(b"", headers, headers)
    if headers.get_content_maintype() == "image" or not blank.width * blank.height:
        raise _unreadable(headers)
    while not reader.at_end():
        yield replace(blank, bytes=reader.take(blank.width * blank.height * 4), tick=None)


def states(headers: Message, pieces: Iterator[bytes]) -> Iterator[State]:
    if "ndjson" not in headers.get_content_type():
        raise _unreadable(headers)
    reader = _Reader(pieces)
    state = None
    while not reader.at_end():
        if line := reader.line():  # An empty one is a heartbeat.
            record = parse_answer(line)
            if "error" in record:
                raise problem_error(record["error"])
            yield (state := apply_delta(state, record))
