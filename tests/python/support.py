"""What the Python tests share. They run the program named by $ORRERY, or else build/orrery."""

import json
import os
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

import orrery

ROOT = Path(__file__).parents[2]
ORRERY = os.environ.get("ORRERY", ROOT / "build/orrery")
CART_POLE = ROOT / "examples/python/cart_pole.jsonl"
PATIENCE_S = 400

# No step of the longest allowed length ends by itself in this scene while a test waits.
ENDLESS = [
    {"cmd": "configure", "sleep": False, "substeps": 32, "bounds": {"min": [-8, 0], "max": [8, 9]}},
    {"cmd": "add", "bodies": [{"pos": [i % 14 - 7, i // 14 + 0.5]} for i in range(100)]},
]
LONGEST_STEP = 10_000_000


def run(commands, *flags):
    """Gives the messages of `orrery run`."""
    script = "".join(json.dumps(command) + "\n" for command in commands)
    output = subprocess.run([ORRERY, "run", "-", *flags], input=script, capture_output=True, text=True).stdout
    return [json.loads(line) for line in output.splitlines()]


@contextmanager
def serve(**env):
    """Gives a paused server's process, with its `address`."""
    command = [ORRERY, "serve", "--port", "0", "--paused", "--stop-timeout", str(PATIENCE_S // 2)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env={**os.environ, **env}) as server:
        try:
            server.address = next(found[1] for line in server.stdout if (found := re.search(r"http://(\S+)", line)))
            yield server
        finally:
            server.terminate()


@contextmanager
def refused(code, field=None, match=None):
    with pytest.raises(orrery.OrreryError, match=match) as caught:
        yield caught
    assert (caught.value.code, caught.value.field) == (code, field)


def hash_of(world):
    return world.stats()["hash"]
