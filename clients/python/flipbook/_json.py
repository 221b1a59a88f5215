"""JSON on its way out, and deltas on their way in."""

import json
import math
from collections.abc import Mapping
from typing import Any, cast

from ._transport import FlipbookError
from .types import State


def _refuse_non_finite(value: object, pointer: str) -> None:
    if isinstance(value, float) and not math.isfinite(value):
        raise FlipbookError("bad-value", f"{pointer}: expected a finite number, got {value}")
    if isinstance(value, Mapping | list | tuple):
        for key, item in value.items() if isinstance(value, Mapping) else enumerate(value):
            _refuse_non_finite(item, f"{pointer}/{str(key).replace('~', '~0').replace('/', '~1')}")


def dumps(value: Mapping[str, Any]) -> str:
    try:
        return json.dumps(dict(value), allow_nan=False)
    except ValueError as error:
        if "Circular" not in str(error):
            _refuse_non_finite(value, "")
        raise


def _merge(before: object, patch: object) -> Any:
    """RFC 7386."""
    if not isinstance(patch, dict):
        return patch
    members = dict(before) if isinstance(before, dict) else {}
    for key, value in patch.items():
        if value is None:
            members.pop(key, None)
        else:
            members[key] = _merge(members.get(key), value)
    return members


def apply_delta(before: State | None, record: Mapping[str, Any]) -> State:
    """The whole state for one record of a stream with delta=True, given the whole state before it.

    Neither is changed, and the result shares with `before` all that the record leaves alone.
    """
    if not record.get("delta"):
        return cast(State, record)
    if before is None:
        raise FlipbookError("bad-answer", "a delta came before any whole state")
    return cast(State, _merge(before, {"events": [], "rewoundTo": None, **record, "delta": None}))
