import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { test, type TestContext } from "node:test";

import { Vmux, VmuxError } from "../src/index.js";
import { readRecords } from "../src/sse.js";

type Step = (response: ServerResponse, request: IncomingMessage) => unknown;

/** A server that answers each request with the next step, and refuses any beyond the last. */
async function scripted(context: TestContext, ...steps: Step[]) {
  const seen: { url: string | undefined; body: string }[] = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      const step = steps[seen.push({ url: request.url, body }) - 1] ?? fail(400, "unscripted");
      step(response, request);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => {
    server.close().closeAllConnections();
  });
  return { seen, vmux: new Vmux({ url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` }) };
}

const event = (sequence: number) => `id: ${sequence}\nevent: session.updated\ndata: {"sequence":${sequence}}\n\n`;
const drop: Step = (response) => response.destroy();
const fail =
  (status: number, code: string): Step =>
  (response) =>
    response.writeHead(status).end(JSON.stringify({ code, message: "no", retryable: status === 503, details: null }));

test("records are the same wherever the bytes are split", async () => {
  const bytes = new TextEncoder().encode("id: 1\r\ndata: 日本\u2028🎉\r\ndata:b\r\n\r\n: beat\ndata: c\n\ndata: cut");
  for (let split = 0; split <= bytes.length; split++) {
    const body = new ReadableStream<Uint8Array>({
      start(controller) {
        controller.enqueue(bytes.slice(0, split));
        controller.enqueue(bytes.slice(split));
        controller.close();
      },
    });
    const records = [];
    for await (const chunk of readRecords(body)) records.push(...chunk);
    assert.deepEqual(records, [{ id: "1", data: "日本\u2028🎉\nb" }, { data: "c" }]);
  }
});

test("a stream resumes after a cut, an outage and a silence, and ends when its token does", async (context) => {
  const { vmux, seen } = await scripted(
    context,
    (response) => response.end("id: 4\n\n"),
    (response) => response.end(event(5) + event(6).slice(0, -3)),
    fail(503, "server.unavailable"),
    (response) => response.write(event(6)),
    fail(401, "auth.invalid_token"),
  );
  const sequences: unknown[] = [];
  const read = async () => {
    for await (const { sequence } of await vmux.events({ tail: true, silenceMs: 2000 })) sequences.push(sequence);
  };
  await assert.rejects(read, { code: "auth.invalid_token", status: 401 });
  assert.deepEqual(sequences, [5, 6]);
  const cursors = seen.map(({ url }) => new URLSearchParams(url?.split("?")[1]).get("since"));
  assert.deepEqual(cursors, [null, "4", "5", "5", "6"]);
});

test("leaving the loop or aborting closes the connection", async (context) => {
  const closed: Promise<unknown>[] = [];
  const open: Step = (response) => [closed.push(once(response, "close")), response.write(event(1))];
  const { vmux, seen } = await scripted(context, open, open);
  for await (const { sequence } of await vmux.events()) if (sequence === 1) break;
  const controller = new AbortController();
  for await (const { sequence } of await vmux.events({ signal: controller.signal })) controller.abort(sequence);
  await Promise.all(closed);
  assert.equal(seen.length, 2);
});

test("a prompt is repeated under one message id until it is stored", async (context) => {
  const { vmux, seen } = await scripted(context, drop, fail(503, "server.unavailable"), (r) => r.writeHead(204).end());
  const messageId = await vmux.sessions.prompt("a/b", { prompt: "hello" });
  const expected = { url: "/v2/sessions/a%2Fb/prompt", body: JSON.stringify({ prompt: "hello", messageId }) };
  assert.deepEqual(seen, [expected, expected, expected]);
});

test("a creation is repeated under one request id if its answer is lost, but not if vmux refuses it", async (context) => {
  const refuse = fail(503, "server.unavailable");
  const { vmux, seen } = await scripted(context, drop, refuse, (r) => r.end('{"id":"a"}'), refuse);
  assert.deepEqual(await vmux.sessions.create({ directory: "/work" }), { id: "a" });
  assert.match(seen[0]?.body ?? "", /"requestId":"[^"]+"/);
  assert.deepEqual(seen, [seen[0], seen[0], seen[0]]);
  await assert.rejects(vmux.sessions.create({ directory: "/work" }), { status: 503 });
  assert.equal(seen.length, 4);
  assert.notEqual(seen[3]?.body, seen[0]?.body);
});

test("a call that is not idempotent is never repeated", async (context) => {
  const { vmux, seen } = await scripted(context, drop);
  await assert.rejects(vmux.sessions.abort("a"), (error) => {
    return error instanceof VmuxError && error.code === "network";
  });
  assert.equal(seen.length, 1);
});

test("a list follows its cursor", async (context) => {
  const page =
    (id: string, next: string | null): Step =>
    (response) =>
      response.end(JSON.stringify({ items: [{ id }], cursor: { previous: null, next } }));
  const { vmux, seen } = await scripted(context, page("a", "more"), page("b", null));
  assert.deepEqual(await vmux.sessions.list(), [{ id: "a" }, { id: "b" }]);
  assert.equal(seen[1]?.url, "/v2/sessions?cursor=more");
});

test("a closed permission is an error, unless an attempt of our own may have closed it", async (context) => {
  const closed = fail(404, "resource.not_found");
  const { vmux } = await scripted(context, closed, drop, closed);
  await assert.rejects(vmux.permissions.reply("a", "once"), { status: 404 });
  await vmux.permissions.reply("a", "once");
});
