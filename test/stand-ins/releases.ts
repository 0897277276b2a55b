// The download mirror and the release controller, on one loopback server, and release images that the real oc accepts.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

export function tarOf(files) {
  const dir = mkdtempSync(join(tmpdir(), "rerack-tar-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content, { mode: 0o755 });
  }
  const archive = execFileSync("tar", ["-cz", "-C", dir, ...Object.keys(files)]);
  rmSync(dir, { recursive: true });
  return archive;
}

/** Pushes a release with these programs, and gives its pull spec by tag and its digest. */
export function pushRelease(registry, version, { installer, oc, seenAs = `${registry.address}/ocp/release` }) {
  const tool = (name, path, script) => {
    const digest = registry.addImage("ocp/release", { tag: `${version}-${name}`, layer: tarOf({ [path]: script }) });
    return { name, from: { kind: "DockerImage", name: `${seenAs}@${digest}` } };
  };
  const tags = [
    tool("installer", "usr/bin/openshift-install", installer),
    ...(oc ? [tool("cli", "usr/bin/oc", oc)] : []),
  ];
  const references = {
    kind: "ImageStream",
    apiVersion: "image.openshift.io/v1",
    metadata: { name: version },
    spec: { tags },
  };
  const layer = tarOf({ "release-manifests/image-references": JSON.stringify(references) });
  return { pullSpec: `${seenAs}:${version}`, digest: registry.addImage("ocp/release", { tag: version, layer }) };
}

export async function startReleaseServices() {
  const files = new Map();
  /** By stream, newest first, as the controller gives them. */
  const streams = {};
  const state = { requests: [], breakOnce: undefined };

  function controllerAnswer({ pathname, searchParams }) {
    const [, stream, what] = /^\/api\/v1\/releasestream\/([^/]+)\/(\w+)$/.exec(pathname) ?? [];
    if (pathname === "/api/v1/releasestreams/all") return streams;
    if (pathname === "/changelog") {
      const commits = [
        { subject: `From ${searchParams.get("from")} to ${searchParams.get("to")}`, pullURL: "https://git.invalid/1" },
      ];
      return { components: null, updatedImages: [{ name: "installer", commits }] };
    }
    const tags = streams[stream];
    if (what === "latest") return tags?.find(({ phase }) => phase === "Accepted");
    return tags && { name: stream, tags: tags.length > 0 ? tags : null };
  }

  const server = createServer((request, response) => {
    const url = new URL(request.url, "http://services");
    state.requests.push([url.pathname, request.headers.range].filter(Boolean).join(" "));
    const answer = controllerAnswer(url);
    if (answer) return response.end(JSON.stringify(answer));
    const inside = [...files.keys()].filter((path) => url.pathname.endsWith("/") && path.startsWith(url.pathname));
    if (inside.length > 0)
      return response.end(
        inside.map((path) => `<a href="${path.slice(url.pathname.length).split("/")[0]}/">`).join(""),
      );
    const file = files.get(url.pathname);
    if (!file) return response.writeHead(404).end("not found\n");
    const from = Number(/bytes=(\d+)-/.exec(request.headers.range ?? "")?.[1] ?? 0);
    response.writeHead(from ? 206 : 200, { "content-length": file.length - from });
    if (!state.breakOnce || !url.pathname.includes(state.breakOnce)) return response.end(file.subarray(from));
    state.breakOnce = undefined;
    response.write(file.subarray(0, file.length >> 1), () => setTimeout(() => response.destroy(), 300));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}`;

  return {
    url,
    state,
    files,
    streams,
    /** `archives` gives each one's files, by its name without the version. */
    publish(
      version,
      {
        archives,
        architecture = "x86_64",
        aliases = [],
        image = `registry.invalid/release@sha256:${sha256(version + architecture)}`,
      },
    ) {
      const packed = Object.entries(archives).map(([stem, content]) => [`${stem}-${version}.tar.gz`, tarOf(content)]);
      const sums = packed.map(([name, bytes]) => `${sha256(bytes)}  ${name}\n`).join("");
      const text = `Client tools\n---\nName:           ${version}\nOS/Arch:        linux/amd64\n\nPull From: ${image}\n`;
      for (const folder of [version, ...aliases])
        for (const [name, bytes] of [...packed, ["sha256sum.txt", sums], ["release.txt", text]])
          files.set(`/${architecture}/clients/ocp/${folder}/${name}`, Buffer.from(bytes));
      return image;
    },
    stop: () => void server.close().closeAllConnections(),
  };
}
