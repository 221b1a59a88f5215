"""A client for the Flipbook render service."""

from ._client import Flipbook, Inline, Session, Source, Stored, StoredDocument
from ._json import apply_delta
from ._streams import Picture
from ._transport import FlipbookError

__all__ = [
    "Flipbook",
    "FlipbookError",
    "Inline",
    "Picture",
    "Session",
    "Source",
    "Stored",
    "StoredDocument",
    "apply_delta",
]
