// A TCP relay that a test holds, releases and cuts.
import { once } from "node:events";
import net from "node:net";

/**
 * @param {import("node:test").TestContext} t
 * @param {{ port: number }} server
 */
export async function relayTo(t, server) {
  /** @type {Set<{ client: net.Socket, upstream: net.Socket }>} */
  const pairs = new Set();
  const listener = net.createServer({ noDelay: true }, (client) => {
    const upstream = net.connect({ host: "127.0.0.1", port: server.port, noDelay: true });
    const pair = { client, upstream };
    pairs.add(pair);
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ]) {
      from.on("data", (bytes) => to.write(bytes));
      from.on("error", () => {});
      from.on("close", () => pairs.delete(pair) && to.end());
    }
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const cut = () => pairs.forEach(({ client, upstream }) => [client.destroy(), upstream.destroy()]);
  t.after(() => [listener.close(), cut()]);
  return {
    url: `http://127.0.0.1:${listener.address().port}`,
    /** Keeps from the server what its present clients send. */
    hold: () => pairs.forEach(({ client }) => client.pause()),
    release: () => pairs.forEach(({ client }) => client.resume()),
    /** Ends the present connections. What was held is lost. */
    cut,
  };
}
