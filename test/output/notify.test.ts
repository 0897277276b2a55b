import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { text as readText } from "node:stream/consumers";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { notifyLoop, notifyRun } from "../../src/output/notify.ts";
import { createSecrets } from "../../src/redact/secrets.ts";
import { sandbox } from "../support/sandbox.ts";
import { loopOf, runSaying } from "./recording.ts";

/** Answers with each of `statuses` in turn, and after them not at all. */
async function startWebhook(...statuses) {
  const posts = [];
  const server = createServer(async (request, response) => {
    posts.push(JSON.parse(await readText(request)));
    if (statuses.length > 0) response.writeHead(statuses.shift(), { "retry-after": "0.01" }).end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${server.address().port}/services/T0/hook-token`, posts, stop };
}

const options = (settings, more = {}) => ({ settings, secrets: createSecrets(), cwd: "/", ...more });

test("a failed run reaches the webhook and the command, and the secrets reach neither", async () => {
  const webhook = await startWebhook(200);
  const box = sandbox({
    "rerack.yaml": {
      version: 1,
      name: "rack12",
      vars: { DB_PASSWORD: "swordfish-42" },
      steps: [{ name: "Deploy", command: ["sh", "-c", "echo 'error: ${DB_PASSWORD} is wrong' >&2; exit 3"] }],
      notify: { webhook: webhook.url, command: ["tee", "told.json"] },
    },
  });
  const { json } = await box.json(["run"]);
  expect(webhook.posts).toHaveLength(1);
  expect(webhook.posts[0].text).toMatch(/^rerack: rack12 failed after .*\nStep: Deploy \(exit code 3\)\n/);
  expect(webhook.posts[0].text).toContain(`Bundle: ${json.bundle}`);
  expect(JSON.parse(box.read("told.json"))).toMatchObject({ event: "run", run: { id: json.id, status: "failed" } });
  expect(box.read("told.json")).toContain("[REDACTED] is wrong");
  expect(JSON.stringify(webhook.posts) + box.read("told.json")).not.toContain("swordfish");
});

test("an https webhook is reached through the environment's proxy, with the site's own authority", async () => {
  const box = sandbox({
    "rerack.yaml": { version: 1, steps: [{ command: ["false"] }], notify: { webhook: "https://chat.invalid/hook" } },
  });
  const subject = ["-subj", "/CN=chat.invalid", "-addext", "subjectAltName=DNS:chat.invalid"];
  const files = ["-keyout", box.path("key.pem"), "-out", box.path("cert.pem")];
  await execa("openssl", ["req", "-x509", "-newkey", "ed25519", "-nodes", ...subject, ...files]);
  const seen = [];
  const chat = createSecureServer({ key: box.read("key.pem"), cert: box.read("cert.pem") }, (request, response) => {
    seen.push(`${request.method} ${request.headers.host}${request.url}`);
    response.end();
  });
  const proxy = createServer().on("connect", (request, socket) => {
    seen.push(`CONNECT ${request.url}`);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    chat.emit("connection", socket);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  const env = { https_proxy: `127.0.0.1:${proxy.address().port}`, NODE_EXTRA_CA_CERTS: box.path("cert.pem") };
  const { stderr } = await box.rerack(["run"], { env });
  expect(stderr).not.toContain("No notification");
  expect(seen).toEqual(["CONNECT chat.invalid:443", "POST chat.invalid/hook"]);
});

test("a secret that was learnt late is masked too, even where the line is cut", async () => {
  const box = sandbox();
  const settings = options({ command: ["tee", box.path("told.json")] });
  settings.secrets.add(["swordfish-42"]);
  await notifyRun(runSaying("swordfish-42 ".repeat(100), { vars: {} }), settings);
  expect(box.read("told.json")).not.toMatch(/swor|h-42/);
});

test("a log cannot mention anyone", async () => {
  const webhook = await startWebhook(200);
  await notifyRun(runSaying("<!channel> <@U1> @here core@host"), options({ webhook: webhook.url }));
  expect(webhook.posts[0].text).toContain("Fix: &lt;!channel&gt; &lt;@\u200bU1&gt; @\u200bhere core@host\n");
  expect(webhook.posts[0].text).not.toMatch(/<|@here/);
});

test("a busy webhook is tried again, and hears how the loop ended", async () => {
  const webhook = await startWebhook(429, 503, 200);
  const loop = loopOf([{}, { status: "failed", category: "dns", summary: "No record" }]);
  expect(await notifyLoop(loop, options({ webhook: webhook.url }))).toEqual([]);
  expect(webhook.posts[2].text).toBe(
    "rerack: Loop of rack12: 1 passed, 1 failed (2 runs in 20m00s)\n1 x dns (No record)",
  );
});

test("each way to fail gives a warning that does not quote the URL", async () => {
  const [refusing, silent, gone] = [await startWebhook(404), await startWebhook(), await startWebhook()];
  gone.stop();
  const cases = [
    [{ webhook: refusing.url }, "notify.webhook answered with HTTP status 404"],
    [{ webhook: silent.url }, "notify.webhook gave no answer within 0.3s", 0.3],
    [{ webhook: gone.url }, "notify.webhook could not be reached (ECONNREFUSED)"],
    [{ webhook: "hook-token" }, "notify.webhook is not an http or https URL"],
    [{ command: ["sh", "-c", "echo no route >&2; exit 4"] }, "notify.command failed with exit code 4: no route"],
    [{ command: ["/no/such/program"] }, "notify.command failed: cannot start /no/such/program: ENOENT"],
    [{ command: ["sleep", "600"] }, "notify.command did not finish within 0.3s", 0.3],
  ];
  const told = cases.map(([settings, , timeoutSeconds]) =>
    notifyLoop(loopOf([]), options(settings, { timeoutSeconds })),
  );
  expect(await Promise.all(told)).toEqual(cases.map(([, warning]) => [`No notification was sent: ${warning}`]));
  expect(refusing.posts).toHaveLength(1);
});
