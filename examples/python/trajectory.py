"""Plots a thrown ball's path, with air and without. Usage: trajectory.py [PICTURE]"""

import sys

import matplotlib.pyplot as plt

import orrery


def path(air_drag):
    with orrery.World() as world:
        world.configure(air_drag=air_drag, bounds={"min": (-1, 0), "max": (40, 20)})
        ball = world.add(pos=(0, 0.5), vel=(5, 9), radius=0.1, restitution=0.7)["body"]
        return [world.step(observe=[ball])["bodies"][0]["pos"] for _ in range(300)]


for air_drag in (0, 0.3):
    x, y = zip(*path(air_drag))
    plt.plot(x, y, label=f"air_drag={air_drag}")
    print(f"air_drag={air_drag}: it rises to {max(y):.2f} m, and goes {x[-1]:.2f} m")
plt.gca().set(xlabel="x (m)", ylabel="y (m)", aspect="equal")
plt.legend()
if len(sys.argv) > 1:
    plt.savefig(sys.argv[1], bbox_inches="tight")
else:
    plt.show()
