"""Does what driver.ts does, with the Python library."""

import json
import math
import sys
from pathlib import Path

from flipbook import Flipbook, FlipbookError

url, timeout, call, *rest = sys.argv[1:]
flipbook = Flipbook(url, timeout=int(timeout) / 1000, token="token", signing_key="key")


def show(value):
    print(json.dumps(value))


def show_pictures(pictures):
    for one in pictures:
        tick = -1 if one.tick is None else one.tick
        show({"hex": one.bytes.hex(), "tick": tick, "width": one.width, "height": one.height})


def show_each(items):
    for item in items:
        show(item)


def show_failure(work):
    try:
        work()
    except FlipbookError as error:
        show({"code": error.code, "status": error.status, "problem": error.problem})


def tour():
    document, image = rest[0], Path(rest[1]).read_bytes()
    inline = flipbook.inline(document, {"my art/bål.png": image})
    inline.check()
    show_pictures([inline.frame(tick=30, **{"set.box.fillColor": "#f80"})])
    show_failure(flipbook.inline({"width": -1}).check)
    show(flipbook.upload(image))

    stored = inline.store()
    show(stored.state(tick=2, fields=["x", "y"]))
    show_pictures(stored.frames(toTick=2))
    show_pictures(stored.frames(toTick=2, format="rgba"))
    show(stored.movie("gif", from_=0, to=200).hex())
    show_pictures([stored.fill(set={"box.x": 9}, assets={"balloon": image}).frame(format="webp")])
    show_failure(stored.fill(assets={"balloon": "no picture"}).frame)
    show_failure(lambda: flipbook.upload("brief", ttl=-1))
    show(stored.link("frame", _note="it's ü & co"))

    session = flipbook.start(stored.id)
    show(session.step())
    show(session.step([{"do": "set", "target": "box", "props": {"y": 0.1 + 0.2}}], ticks=2))
    show_each(session.states(fromTick=0, toTick=2, delta=True))
    show(session.replay())
    show(session.link("socket"))
    show_failure(lambda: session.link("socket", expires=1_800_000_000_000))
    steps = [{"session": session.id, "ticks": 2}, {"session": "nobody"}]
    stepped, refused = flipbook.steps(steps, fields="x")
    show({"results": [stepped, {"error": refused.problem}]})
    show_failure(lambda: session.step([{"do": "set", "target": "box", "props": {"x": math.nan}}]))
    try:
        flipbook.inline({"width": -1, "height": -2}).check()
    except FlipbookError as error:
        show(str(error))
    session.delete()
    stored.delete()
    session.state()


CALLS = {
    "tour": tour,
    "state": lambda: show(flipbook.session("s").state()),
    "step": lambda: show(flipbook.session("s").step()),
    "start": lambda: show(flipbook.start("d").id),
    "frames": lambda: show_pictures(flipbook.session("s").frames()),
    "states": lambda: show_each(flipbook.session("s").states()),
    "deltas": lambda: show_each(flipbook.session("s").states(delta=True)),
    "steps": lambda: show(
        {"results": flipbook.steps([{"session": "a"}, {"session": "b", "key": "own"}])}
    ),
}
with flipbook:
    show_failure(CALLS[call])
