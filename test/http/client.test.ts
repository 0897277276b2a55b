import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { connect } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { probeProxy } from "../../src/checks/proxy.ts";
import { probeRegistry } from "../../src/checks/registry.ts";
import { httpRequest, readBody } from "../../src/http/client.ts";
import { planned, run, silentHost } from "../hosts/rack.ts";
import { sandbox } from "../support/sandbox.ts";

const { signal } = new AbortController();
const textOf = async (asking) => String(await readBody(await asking));
const redirectTo = (location) => (_, response) => response.writeHead(307, { location }).end();

/** A server on loopback. `seen` holds the headers of each request, and the name in its client certificate. */
async function serve(answer = (_, response) => response.end("ok"), { tls, address = "127.0.0.1" } = {}) {
  const seen = [];
  const server = (tls ? createTlsServer({ ...tls, requestCert: true, rejectUnauthorized: false }) : createServer()).on(
    "request",
    (request, response) => {
      seen.push({ ...request.headers, client: request.socket.getPeerCertificate?.().subject?.CN });
      answer(request, response);
    },
  );
  await once(server.listen(0, address), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { server, seen, url: new URL(`${tls ? "https" : "http"}://${address}:${server.address().port}/`) };
}

function certificateOf(name, altName) {
  const box = sandbox();
  const request = `req -x509 -newkey ed25519 -nodes -keyout key -out cert -subj /CN=${name} -addext subjectAltName=${altName}`;
  execFileSync("openssl", request.split(" "), { cwd: box.dir, stdio: "ignore" });
  return { key: box.read("key"), cert: box.read("cert") };
}

/** Leads every tunnel to `target`, or answers with `status`. */
async function startProxy(target, { status = 200, tls } = {}) {
  const proxy = await serve(undefined, { tls });
  proxy.server.on("connect", (request, socket) => {
    proxy.seen.push([request.url, request.headers["proxy-authorization"]]);
    socket.on("error", () => {});
    if (status === 0) return socket.destroy();
    socket.write(`HTTP/1.1 ${status} So\r\n\r\n`);
    if (status === 200) socket.pipe(connect(target.url.port, "127.0.0.1").on("error", () => {})).pipe(socket);
    else socket.end();
  });
  return proxy;
}

test("credentials follow a redirect on the same server, and none goes on to another host", async () => {
  const tls = certificateOf("site", "IP:127.0.0.1,IP:127.0.0.2");
  const other = await serve(undefined, { tls, address: "127.0.0.2" });
  const hop = (request, response) => redirectTo(request.url === "/" ? "/moved" : other.url.href)(request, response);
  const first = await serve(hop, { tls });
  const headers = { Authorization: "Bearer t", cookie: "c=1", "X-Auth-Token": "x", range: "bytes=5-" };
  const route = { onlyCa: tls.cert, identity: certificateOf("admin", "DNS:admin") };
  expect(await textOf(httpRequest(first.url, { headers, redirects: 4, signal }, route))).toBe("ok");
  const credentials = (one) => [one.authorization, one.cookie, one["x-auth-token"], one.client].filter(Boolean);
  expect(credentials(first.seen[1])).toEqual(["Bearer t", "c=1", "x", "admin"]);
  expect([credentials(other.seen[0]), other.seen[0].range]).toEqual([[], "bytes=5-"]);
});

test("a registry's login does not reach the host that it redirects to", async () => {
  const storage = await serve(undefined, { address: "127.0.0.2" });
  const registry = await serve((request, response) =>
    request.headers.authorization ? redirectTo(storage.url.href)(request, response) : response.writeHead(401).end(),
  );
  const query = { registry: registry.url.host, insecure: true, credentials: { username: "u", password: "p" } };
  expect((await probeRegistry(query, signal)).outcome).toBe("ok");
  expect(storage.seen.map(({ authorization }) => authorization)).toEqual([undefined]);
});

test("a BMC's login does not reach the host that it redirects to", async () => {
  const other = await serve(undefined, { address: "127.0.0.2" });
  const bmc = await serve(redirectTo(`${other.url}redfish/v1/`));
  const host = await silentHost("a", { address: `redfish+${bmc.url}`, username: "root", password: "bmc-secret" });
  await run(planned([host], [{ eject: { hosts: "all" } }]), "--no-checks");
  expect([bmc.seen.some(({ authorization }) => authorization), other.seen]).toEqual([true, []]);
});

test("the proxy comes from the given environment, with its login, over TLS too", async () => {
  const [site, own] = [certificateOf("site", "DNS:site.invalid"), certificateOf("proxy", "IP:127.0.0.1")];
  const proxy = await startProxy(await serve(undefined, { tls: site }), { tls: own });
  const route = { env: { HTTPS_PROXY: `https://me:p%40ss@${proxy.url.host}` }, ca: [site.cert, own.cert] };
  expect(await textOf(httpRequest(new URL("https://site.invalid"), { signal }, route))).toBe("ok");
  expect(proxy.seen).toEqual([["site.invalid:443", `Basic ${btoa("me:p@ss")}`]]);
  await expect(httpRequest(new URL("https://other.invalid"), { signal }, route)).rejects.toMatchObject({
    code: "ERR_TLS_CERT_ALTNAME_INVALID",
  });
});

test.for([
  [407, "login"],
  [403, "denied"],
  [0, "unreachable"],
])("a proxy that answers %i fails as %s", async ([status, failure]) => {
  const { url } = await startProxy(undefined, { status });
  const asking = httpRequest(new URL("http://site.invalid"), { signal }, { proxyFor: () => url });
  await expect(asking).rejects.toMatchObject({ failure });
  expect(await probeProxy(url, { host: "site.invalid", port: 443 }, { signal })).toMatchObject({ failure });
});

test("the body is a stream, which fails when it is cut short or aborted", async () => {
  const responses = [];
  const { url } = await serve((_, response) => {
    responses.push(response);
    response.writeHead(206, { "content-length": 9 }).write("part");
  });
  const cut = await httpRequest(url, { signal });
  await once(cut.body, "readable");
  expect(String(cut.body.read())).toBe("part");
  responses[0].destroy();
  await expect(readBody(cut)).rejects.toMatchObject({ code: "ECONNRESET" });

  const stopping = new AbortController();
  const stopped = await httpRequest(url, { signal: stopping.signal });
  stopping.abort(new Error("enough"));
  await Promise.all([expect(readBody(stopped)).rejects.toThrow("enough"), once(responses[1], "close")]);
});

test("a login in the URL is sent, as a webhook's may be", async () => {
  const { url, seen } = await serve();
  await textOf(httpRequest(new URL(`http://me:p%40ss@${url.host}`), { signal }));
  expect(seen[0].authorization).toBe(`Basic ${btoa("me:p@ss")}`);
});
