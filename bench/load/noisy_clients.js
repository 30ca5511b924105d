// Four bad neighbours. They have a thread of their own, so that they cannot delay the client that is being timed. When
// sent a message, the thread answers with what they got done.
import { parentPort, workerData as server } from "node:worker_threads";

import { Peer, asLines, dial } from "./clients.js";

/** @param {import("node:net").Socket} socket @param {object} command */
function sendForEver(socket, command) {
  const burst = asLines(Array(2000).fill(command));
  const send = () => socket.write(burst, (error) => error || setImmediate(send));
  send();
}

const deaf = (await dial(server)).pause();
deaf.write(asLines([{ cmd: "create", scene: "swarm" }, { cmd: "subscribe" }]));
sendForEver(deaf, { cmd: "snapshot" });

const flooder = (await dial(server)).resume();
sendForEver(flooder, { cmd: "stats" });

const dripper = (await dial(server)).resume();
const drops = [...asLines([{ cmd: "ping" }])];
setInterval(() => dripper.write(drops[dripper.bytesWritten % drops.length]), 1000);

const stepper = await Peer.connect(server);
await stepper.ask({ cmd: "create", world: "long", scene: "pile" });
stepper.socket.write(asLines([{ cmd: "step", ticks: 1_000_000 }]));

parentPort?.on("message", () => parentPort?.postMessage({ flooded: flooder.bytesWritten }));
parentPort?.postMessage("ready");
