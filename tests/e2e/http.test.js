import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import test from "node:test";

import { connectWebSocket, curl, drifters, parseLines, post, RawSocket, request, serve } from "./support/index.js";

const PING = '{"cmd":"ping"}';
const ADD = '{"cmd":"add"}\n';
const postHead = (headers, version = "1.1") => `POST /cmd HTTP/${version}\r\nHost: localhost\r\n${headers}\r\n\r\n`;
const bodyCount = async (server) => (await post(server, [{ cmd: "stats" }]))[0].body_count;

async function exchange(server, ...pieces) {
  const peer = await RawSocket.connect(server);
  peer.write(...pieces);
  return peer.readRest();
}

test("curl checks the health, and posts commands that spread over several lines", async (t) => {
  const server = await serve(t);
  assert.equal((await curl(["--fail", `${server.url}/healthz`])).stdout, '{"ok":true}\n');
  const input = `# two balls\n${JSON.stringify(drifters(2), null, 2)}\n{"cmd":"nonsense"}\n{"cmd":"stats"}`;
  const { status, stdout } = await curl(["--fail", "--data-binary", "@-", `${server.url}/cmd`], { input });
  const [added, refused, stats] = parseLines(stdout);
  assert.deepEqual([status, added.bodies, refused.ok, stats.body_count], [0, [1, 2], false, 2]);
});

test("curl's posts share one connection but not a session, even when it offers HTTP/2", async (t) => {
  const url = `${(await serve(t)).url}/cmd`;
  const { stdout } = await curl(["--http2", "--data", '{"cmd":"hello"}', "--write-out", "%{num_connects}\n", url, url]);
  const [first, firstConnects, second, secondConnects] = parseLines(stdout);
  assert.deepEqual([firstConnects, secondConnects], [1, 0]);
  assert.notEqual(first.client, second.client);
});

test("a response has the date", async (t) => {
  const server = await serve(t);
  const before = Date.now();
  const date = Date.parse((await request(server, "/healthz")).headers.date);
  assert.ok(date > before - 2000 && date <= Date.now());
});

test("/cmd/WORLD names the current world, which need not exist yet", async (t) => {
  const server = await serve(t);
  const [created] = await post(server, [{ cmd: "create" }, { cmd: "add" }], "/cmd/lobby");
  const [stats] = await post(server, [{ cmd: "stats" }], "/cmd/lobby?x=1");
  assert.deepEqual([created.world, stats.body_count, await bodyCount(server)], ["lobby", 1, 0]);
});

test("a POST ends after its last reply even if it subscribed, and its grabs end with it", async (t) => {
  const server = await serve(t);
  const messages = await post(server, [ADD, { cmd: "grab", body: 1 }, { cmd: "subscribe" }]);
  assert.equal(messages.find(({ event }) => event === "world").grabs.length, 1);
  assert.deepEqual((await post(server, [{ cmd: "snapshot" }]))[0].grabs, []);
  assert.deepEqual(await post(server, ""), []);
});

test("Expect: 100-continue is answered before the body is sent", async (t) => {
  const peer = await RawSocket.connect(await serve(t));
  peer.write(postHead(`Expect: 100-continue\r\nContent-Length: ${PING.length}`));
  assert.equal(await peer.readThrough("\r\n\r\n"), "HTTP/1.1 100 Continue\r\n\r\n");
  peer.write(PING);
  assert.match(await peer.readThrough("\r\n0\r\n\r\n"), /^HTTP\/1.1 200 .*"ok":true/s);
});

test("chunked, HEAD and closing requests may be pipelined", async (t) => {
  const answer = await exchange(
    await serve(t),
    `${postHead("Transfer-Encoding: chunked")}7\r\n{"cmd":\r\n7\r\n"ping"}\r\n0\r\n\r\n`,
    "HEAD /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n",
    "GET /healthz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n",
  );
  const [, posted, head, got] = answer.split("HTTP/1.1 200 OK");
  assert.match(posted, /"tick".*\r\n0\r\n\r\n$/s);
  assert.match(head, /Content-Length: 12\r\n\r\n$/);
  assert.match(got, /\r\n\r\n{"ok":true}\n$/);
});

test("HTTP/1.0 gets its replies unchunked", async (t) => {
  const answer = await exchange(await serve(t), postHead(`Content-Length: ${PING.length}`, "1.0"), PING);
  assert.equal(parseLines(answer.split("\r\n\r\n")[1])[0].ok, true);
});

test("the last command of a body that was cut off does not run", async (t) => {
  const server = await serve(t);
  const peer = await RawSocket.connect(server);
  peer.socket.end(`${postHead("Content-Length: 1000")}${ADD}{"cmd":"add"`);
  assert.doesNotMatch(await peer.readRest(), /\r\n0\r\n\r\n$/);
  assert.equal(await bodyCount(server), 1);
});

test("the playground, the SDK and the schema are served, each with its type", async (t) => {
  const server = await serve(t);
  for (const [path, source, type] of [
    ["/?world=main", "clients/web/index.html", "text/html"],
    ["/playground/main.js", "clients/web/playground/main.js", "text/javascript"],
    ["/playground/style.css", "clients/web/playground/style.css", "text/css"],
    ["/playground/icon.svg", "clients/web/playground/icon.svg", "image/svg+xml"],
    ["/orrery.js", undefined, "text/javascript"], // tests/js/served.test.js checks what the SDK's files hold.
    ["/orrery/world.js", undefined, "text/javascript"],
    ["/schema.json", "docs/schema.json", "application/json"],
  ]) {
    const { status, headers, body } = await request(server, path);
    assert.deepEqual([status, headers["content-type"].split(";")[0]], [200, type], path);
    assert.match(headers["content-security-policy"], /default-src 'self'/);
    if (source) assert.equal(body, await readFile(new URL(`../../${source}`, import.meta.url), "utf8"));
  }
});

test("a file is sent compressed to a client that offers gzip", async (t) => {
  const server = await serve(t);
  const source = await readFile(new URL("../../clients/web/playground/main.js", import.meta.url), "utf8");
  for (const [offers, isCompressed] of [
    [["br, GZIP"], true],
    [["gzip", "br"], true],
    [["gzip;q=0"], false],
    [[`${"x".repeat(3000)}, gzip`], false],
  ]) {
    const headers = offers.flatMap((offer) => ["--header", `Accept-Encoding: ${offer}`]);
    const { stdout } = await curl(["--include", "--compressed", ...headers, `${server.url}/playground/main.js`]);
    assert.deepEqual([/^Content-Encoding: gzip/m.test(stdout), stdout.endsWith(source)], [isCompressed, true]);
    assert.match(stdout, /^Vary: Accept-Encoding/m);
  }
});

test("a request that cannot be served gets a status and a reason", async (t) => {
  const server = await serve(t);
  for (const [method, path, status, reason] of [
    ["GET", "/<script>", 404, /POST \/cmd/],
    ["POST", "/cmdx", 404, /POST \/cmd/],
    ["GET", "/cmd", 405, /POST/],
    ["POST", "/healthz", 405, /GET/],
    ["GET", "/ws", 426, /WebSocket/],
    ["POST", "/cmd/a.b", 400, /world/],
    ["POST", `/cmd/${"w".repeat(65)}`, 400, /world/],
    ["GET", `/${"x".repeat(3000)}`, 414, /too long/],
    ["PROPFIND", "/cmd", 501, /no such method/],
    ["PATCH", "/cmd", 405, /POST/],
    ["POST", "/", 405, /GET/],
    ["GET", "/playground/", 404, /playground at \//],
    ["GET", "/testing.js", 404, /playground at \//],
    ["POST", "/metrics", 405, /GET/],
  ]) {
    const response = await request(server, path, { method });
    assert.equal(response.status, status, path);
    assert.match(JSON.parse(response.body).error.message, reason);
    assert.doesNotMatch(response.body, /script/);
  }
});

test("malformed HTTP is refused, and nothing in it runs", async (t) => {
  const server = await serve(t);
  const length = `Content-Length: ${ADD.length}`;
  for (const [head, status] of [
    [postHead("Content-Length: many"), 400],
    [postHead(`${length}\r\nTransfer-Encoding: chunked`), 400],
    [postHead(`${length}\r\nHost: localhost`), 400],
    [postHead(`${length}\r\nCookie: ${"x".repeat(100_000)}`), 431],
    [`POST /${"x".repeat(100_000)} HTTP/1.1\r\n${length}\r\n\r\n`, 414],
    [`POST /cmd HTTP/1.1\r\n${length}\r\n\r\n`, 400],
    [`POST /cmd HTTP/1.1\r\nHost: localhost/x\r\n${length}\r\n\r\n`, 400],
    [`POST /cmd HTTP/1.1\r\n Origin: x\r\nHost: localhost\r\n${length}\r\n\r\n`, 400],
    [`POST http://stranger.example/cmd HTTP/1.1\r\nHost: localhost\r\n${length}\r\n\r\n`, 403],
    [`post /cmd HTTP/1.1\r\nHost: localhost\r\n${length}\r\n\r\n`, 501],
    [postHead(`${length}\r\nOrigin : https://stranger.example`), 400],
    [postHead(`${length}\r\nOrigin\t: https://stranger.example`), 400],
    [postHead(`${length}\r\nContent-Encoding: gzip`), 415],
    [postHead("Transfer-Encoding: gzip"), 400],
    [postHead("Transfer-Encoding: chunked, gzip"), 400],
    [postHead("Transfer-Encoding: gzip, chunked"), 501],
    [postHead("Transfer-Encoding: chunked", "1.0"), 400],
    [postHead(length, "2.0"), 505],
  ]) {
    assert.match(await exchange(server, head, ADD), new RegExp(`^HTTP/1.1 ${status} `));
  }
  assert.equal(await bodyCount(server), 0);
});

test("a request may follow empty lines, have a long query, or name the server in its target", async (t) => {
  const server = await serve(t);
  const rest = `Content-Length: ${ADD.length}\r\nConnection: close\r\n\r\n`;
  for (const head of [
    "\r\n\r\nPOST /cmd HTTP/1.1\r\nHost: localhost",
    `POST /cmd?${"x".repeat(7900)} HTTP/1.1\r\nHost: localhost`,
    "POST http://localhost:7070/cmd HTTP/1.1\r\nHost: proxy.example",
    "POST /cmd HTTP/1.0",
  ]) {
    assert.match(await exchange(server, head, "\r\n", rest, ADD), /^HTTP\/1.1 200 /);
  }
  assert.equal(await bodyCount(server), 4);
});

test("a foreign page's request gets 403 whatever its method, and its body does not run", async (t) => {
  const server = await serve(t);
  for (const method of ["patch", "Post", "M-SEARCH", "#", "x".repeat(100)]) {
    for (const header of ["Origin: https://stranger.example", "Host: stranger.example"]) {
      const args = ["--include", "--request", method, "--header", header, "--data-binary", `\n${ADD}`];
      assert.match((await curl([...args, `${server.url}/cmd`])).stdout, /^HTTP\/1.1 403 /);
    }
  }
  assert.equal(await bodyCount(server), 0);
});

test("a page that is let in can read that the server is full", async (t) => {
  const server = await serve(t, ["--max-connections", 1]);
  await (await connectWebSocket(server)).ok(PING);
  for (const [method, origin, status, readableBy] of [
    ["OPTIONS", "http://localhost:5173", 204, "http://localhost:5173"],
    ["POST", "http://localhost:5173", 503, "http://localhost:5173"],
    ["POST", "https://stranger.example", 403, undefined],
  ]) {
    const { headers, ...response } = await request(server, "/cmd", { method, headers: { Origin: origin } });
    assert.deepEqual(
      [response.status, headers["access-control-allow-origin"], headers.connection],
      [status, readableBy, "close"],
    );
  }
});

test("a foreign Origin or Host gets 403 on every route, and nothing runs", async (t) => {
  const server = await serve(t);
  for (const headers of [{ Origin: "https://stranger.example" }, { Host: "stranger.example" }]) {
    const response = await request(server, "/cmd", { method: "POST", headers, body: ADD });
    assert.equal(response.status, 403);
    assert.match(JSON.parse(response.body).error.message, /--allow-origin/);
    assert.equal(response.headers["access-control-allow-origin"], undefined);
    assert.equal((await request(server, "/healthz", { headers })).status, 403);
    await assert.rejects(connectWebSocket(server, "/ws", { headers }), /403/);
  }
  assert.equal(await bodyCount(server), 0);
});

test("pages on localhost and pages named by --allow-origin may connect, post and read the answer", async (t) => {
  const server = await serve(t, ["--allow-origin", "https://a.example", "--allow-origin", "https://b.example:8443"]);
  for (const origin of ["http://localhost:5173", "https://a.example", "https://b.example:8443"]) {
    const headers = { Origin: origin };
    const asked = await request(server, "/cmd", { method: "OPTIONS", headers });
    assert.deepEqual(
      [asked.status, asked.headers["access-control-allow-headers"]],
      [204, "Content-Type, Authorization"],
    );
    const posted = await request(server, "/cmd", { method: "POST", headers, body: PING });
    assert.deepEqual([posted.status, posted.headers["access-control-allow-origin"]], [200, origin]);
    await (await connectWebSocket(server, "/ws", { origin })).ok(PING);
  }
  await assert.rejects(connectWebSocket(server, "/ws", { origin: "https://b.example" }), /403/);
});
