#!/usr/bin/env python3
"""Drops a ball and reports its bounces, with only the standard library. Usage: client.py [PORT]"""
import json
import socket
import sys


class OrreryError(Exception):
    """The server refused a command."""


class Orrery:
    """One connection. Events that arrive while a reply is awaited are kept in `events`."""

    def __init__(self, host="127.0.0.1", port=7070):
        with socket.create_connection((host, port)) as connection:
            self._stream = connection.makefile("rw", encoding="utf-8", newline="\n")
        self.events = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._stream.close()

    def send(self, cmd, **fields):
        """Runs a command and returns its reply."""
        print(json.dumps({"cmd": cmd, **fields}), file=self._stream, flush=True)
        for message in map(json.loads, self._stream):
            if "event" in message:
                self.events.append(message)
            elif message["ok"]:
                return message
            else:
                raise OrreryError(message["error"]["message"])
        raise ConnectionError("the server closed the connection")


def main():
    with Orrery(port=int(sys.argv[1]) if len(sys.argv) > 1 else 7070) as orrery:
        orrery.send("create", temporary=True, paused=True, bounds={"min": [-5, 0], "max": [5, 10]})
        orrery.send("add", pos=[0, 5.5], radius=0.5, restitution=0.5)
        orrery.send("subscribe", rate=0, events=["collide"], min_speed=1)
        orrery.send("step", ticks=600, until="asleep")
        for event in orrery.events:
            if event["event"] == "collide":
                print(f"tick {event['tick']}: hit the floor at {event['speed']:.2f} m/s")


if __name__ == "__main__":
    main()
