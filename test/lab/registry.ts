// A real image registry on loopback, with TLS from a CA of its own.
import { execFileSync } from "node:child_process";
import { createHash, sign } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:https";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { issue } from "../stand-ins/openshift-install-parts/certificates.js";
import { startDaemon } from "./daemon.ts";

const MANIFEST = "application/vnd.docker.distribution.manifest.v2+json";
const LIST = "application/vnd.docker.distribution.manifest.list.v2+json";

/**
 * `login` is {username, password}. With `tokens` it is checked by a token service, as on quay.io. `plain` turns TLS off.
 * With `commonName`, the certificate has no other name.
 */
export async function startRegistry({ login, tokens = false, plain = false, commonName } = {}) {
  const dir = mkdtempSync(join(tmpdir(), "rerack-registry-"));
  const put = (name, content) => {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
    return join(dir, name);
  };
  const from = Date.now() - 3_600_000;
  const authority = issue({ name: "registry-ca", from });
  const altNames = commonName ? [] : ["127.0.0.1", "registry.lab.test"];
  const own = issue({ name: commonName ?? "registry", signer: authority, from, altNames });
  const service = tokens ? await startTokenService(own, login) : undefined;
  const htpasswd = () => execFileSync("htpasswd", ["-inB", login.username], { input: login.password });
  const auth = service
    ? { token: { realm: service.realm, service: "lab", issuer: "lab", rootcertbundle: put("ca.pem", authority.cert) } }
    : login && { htpasswd: { realm: "lab", path: put("htpasswd", htpasswd()) } };
  const tls = plain ? undefined : { certificate: put("cert.pem", own.cert), key: put("key.pem", own.key) };
  const daemon = await startDaemon({
    ready: "listening on",
    command(port) {
      const storage = { filesystem: { rootdirectory: dir } };
      const config = { version: 0.1, storage, auth, http: { addr: `127.0.0.1:${port}`, tls } };
      const program = existsSync("/usr/bin/docker-registry") ? "docker-registry" : "registry";
      return [program, "serve", put("config.yml", JSON.stringify(config))];
    },
  });

  function store(repository, kind, document) {
    const text = Buffer.isBuffer(document) ? document : JSON.stringify(document);
    const hex = createHash("sha256").update(text).digest("hex");
    put(`docker/registry/v2/blobs/sha256/${hex.slice(0, 2)}/${hex}/data`, text);
    put(`docker/registry/v2/repositories/${repository}/${kind}/sha256/${hex}/link`, `sha256:${hex}`);
    return { digest: `sha256:${hex}`, size: text.length };
  }

  return {
    port: daemon.port,
    address: `127.0.0.1:${daemon.port}`,
    ca: authority.cert,
    certificate: own.cert,
    log: daemon.log,
    /** Stores an image, as a list where it has several architectures. `layer` is a tar.gz. Gives its digest. */
    addImage(repository, { tag = "latest", architectures = ["amd64"], layer } = {}) {
      const mediaType = "application/vnd.docker.image.rootfs.diff.tar.gzip";
      const layers = layer ? [{ mediaType, ...store(repository, "_layers", layer) }] : [];
      const manifests = architectures.map((architecture) => {
        const blob = store(repository, "_layers", { architecture, os: "linux", config: {} });
        const config = { mediaType: "application/vnd.docker.container.image.v1+json", ...blob };
        const manifest = store(repository, "_manifests/revisions", {
          schemaVersion: 2,
          mediaType: MANIFEST,
          config,
          layers,
        });
        return { mediaType: MANIFEST, ...manifest, platform: { architecture, os: "linux" } };
      });
      const list = { schemaVersion: 2, mediaType: LIST, manifests };
      const { digest } = manifests.length === 1 ? manifests[0] : store(repository, "_manifests/revisions", list);
      put(`docker/registry/v2/repositories/${repository}/_manifests/tags/${tag}/current/link`, digest);
      return digest;
    },
    async stop() {
      service?.close();
      await daemon.stop();
      rmSync(dir, { recursive: true, force: true });
    },
  };
}

async function startTokenService({ cert, key }, { username, password }) {
  const encode = (part) => Buffer.from(JSON.stringify(part)).toString("base64url");
  const server = createServer({ cert, key }, (request, response) => {
    const isKnown = request.headers.authorization === `Basic ${btoa(`${username}:${password}`)}`;
    if (request.headers.authorization && !isKnown) return response.writeHead(401).end();
    const [type, name] = new URL(request.url, "https://service").searchParams.get("scope")?.split(":") ?? [];
    const access = isKnown && name ? [{ type, name, actions: ["pull"] }] : [];
    const header = { alg: "ES256", typ: "JWT", x5c: [cert.replace(/-----.*-----|\n/g, "")] };
    const body = `${encode(header)}.${encode({ iss: "lab", aud: "lab", exp: Math.floor(Date.now() / 1000) + 3600, access })}`;
    const signature = sign("sha256", Buffer.from(body), { key, dsaEncoding: "ieee-p1363" }).toString("base64url");
    response.end(JSON.stringify({ token: `${body}.${signature}` }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { realm: `https://127.0.0.1:${server.address().port}/token`, close: () => server.close() };
}
