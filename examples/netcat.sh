#!/bin/sh
# Swings a pendulum for half a period, with nothing but OpenBSD's netcat. Usage: netcat.sh [PORT]
nc -N localhost "${1:-7070}" <<'END'
{"cmd":"create","temporary":true,"paused":true}
{"cmd":"add","name":"bob","pos":[0.1736,-0.9848],"radius":0.05}
{"cmd":"link","a":"bob","anchor":[0,0]}
{"cmd":"step","ticks":60,"observe":["bob"]}
END
