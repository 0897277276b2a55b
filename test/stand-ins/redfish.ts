// A strict stand-in for a Redfish BMC. It is written from what open-source clients say of real ones.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { actionsOf, refuse } from "./redfish-actions.ts";
import { PROFILES } from "./redfish-profiles.ts";
import { pathsOf, ROOT, resourcesOf, SESSIONS } from "./redfish-resources.ts";

export const REDFISH_PASSWORD = "bmc-Passw0rd-41";
export const VENDORS = Object.keys(PROFILES);
const MOST_SESSIONS = 4;

/**
 * Options: `vendor` (one of VENDORS), `differs` (changes to its profile), `address`, `tls` ({key, cert}), and `onPower(state, {target, url, image})`, which
 * is awaited at each change: `target` is cd, http, pxe or disk, and `image` the bytes that the host read.
 *
 * The other options start `state`, which a test may read and change at any time:
 * - `power` ("on" or "off"), `media` (the URL of a mounted image), `role`, `uuid`, `clockSkewSeconds`, `events`.
 * - `ignores`: commands that are accepted and not carried out: power, eject (stuck media), insert, boot, boot-order
 *   (the override is shown, and the disk boots), fetch (the image is never read), reset, clear-jobs.
 * - `bios`, `macs`, `drives` and `volumes` (Redfish resources; a volume has `of`, the indexes of its drives).
 * - `jobs`: the ids in a Dell's job queue. While there are any, the host boots from its disk.
 * - `otherMedia` (images by slot), `managerEvents` (the BMC's own log), `listsNoSystem` (until a restart).
 * - `busy`: how many of the next requests get a 503. `actionSeconds`: how long each write takes.
 * - `hostReadsMedia`: `onPower` gets only the URL, for a virtual machine that reads it piece by piece.
 * - `serialConsole`: `{ ipmiPort, sshPort }`, either or both, which it advertises at its own address. The test serves
 *   them, with the same `username` and `password`.
 * - Kept by the stand-in: `boots`, `failedLogins`, `sessions`, `restarts`, `imageCertificate`.
 */
export async function startRedfish({
  vendor = "generic",
  address = "127.0.0.1",
  differs,
  tls,
  onPower,
  ...start
} = {}) {
  const profile = { ...PROFILES[vendor], ...differs };
  const state = {
    power: "off",
    media: undefined,
    username: "root",
    password: REDFISH_PASSWORD,
    role: "Administrator",
    uuid: randomUUID(),
    clockSkewSeconds: 0,
    events: [],
    managerEvents: [],
    otherMedia: {},
    jobs: [],
    listsNoSystem: false,
    restarts: 0,
    otherSystems: [],
    ignores: [],
    busy: 0,
    actionSeconds: 0,
    boot: { target: "None", enabled: "Disabled", mode: "UEFI" },
    bootsCdNext: false,
    boots: [],
    failedLogins: 0,
    sessions: new Set(),
    tasks: new Map(),
    ...start,
  };
  const actions = actionsOf(profile, state, { onPower, restart });
  const requests = [];
  let version = 1;

  function isLogin(username, password) {
    const isRight = username === state.username && password === state.password;
    if (!isRight) state.failedLogins += 1;
    return isRight;
  }

  function isAuthorized({ authorization, "x-auth-token": token }) {
    if (!authorization) return state.sessions.has(token);
    const [, username, password] = /^(.*?):(.*)$/s.exec(Buffer.from(authorization.slice(6), "base64").toString()) ?? [];
    return isLogin(username, password);
  }

  function logIn({ UserName, Password }) {
    if (state.sessions.size >= MOST_SESSIONS) return refuse(503, "Base.1.8.SessionLimitExceeded");
    if (!isLogin(UserName, Password)) return refuse(401, "Base.1.8.NoValidSession");
    const token = randomUUID();
    state.sessions.add(token);
    return { status: 201, headers: { "X-Auth-Token": token, Location: `${SESSIONS}/${token}` } };
  }

  function read(path) {
    const task = state.tasks.get(path);
    const polls = task ? task.polls++ : -1;
    if (polls === 0) return { status: 202, body: { TaskState: "Running" } };
    if (polls > 0) return { status: 200, body: task.finish() };
    const body = resourcesOf(profile, state)[path];
    return body
      ? { status: 200, body, headers: { ETag: `W/"${version}"` } }
      : refuse(404, "Base.1.8.ResourceMissingAtURI");
  }

  async function write(method, path, tag, body) {
    const action = actions[`${method} ${path}`];
    if (!action) return refuse(405, "Base.1.8.OperationNotAllowed");
    if (state.role === "ReadOnly") return refuse(403, "Base.1.8.InsufficientPrivilege");
    if (method === "PATCH" && tag === undefined && profile.etag) return refuse(428, "Base.1.8.PreconditionRequired");
    const current = profile.etag === "strong-only" ? `"${version}"` : `W/"${version}"`;
    if (tag !== undefined && tag !== current) return refuse(412, "Base.1.8.PreconditionFailed");
    await sleep(state.actionSeconds * 1000);
    version += 1;
    return action(body);
  }

  async function answer({ method, url, headers }, payload) {
    const path = url.replace(/\/$/, "");
    requests.push(`${method} ${path}`);
    if (state.busy > 0) {
      state.busy -= 1;
      return { ...refuse(503, "Base.1.8.ServiceTemporarilyUnavailable"), headers: { "Retry-After": "0" } };
    }
    if (headers["odata-version"] !== "4.0") return refuse(412, "Base.1.8.HeaderMissing");
    if (profile.refusesIdentityEncoding && headers["accept-encoding"] === "identity") return { status: 406 };
    if (method === "GET" && path === ROOT) return read(path);
    const hasBody = method === "POST" || method === "PATCH";
    if (hasBody && (headers["content-type"] !== "application/json" || !payload.startsWith("{")))
      return refuse(415, "Base.1.8.MalformedJSON");
    if (method === "POST" && path === SESSIONS && profile.sessions) return logIn(JSON.parse(payload));
    if (!isAuthorized(headers)) return refuse(401, "Base.1.8.NoValidSession");
    if (method === "DELETE" && path.startsWith(pathsOf(profile).jobs)) {
      state.jobs = state.jobs.filter((id) => !path.endsWith(`/${id}`));
      return { status: 200 };
    }
    if (method === "DELETE") return { status: state.sessions.delete(path.slice(SESSIONS.length + 1)) ? 204 : 404 };
    return hasBody ? write(method, path, headers["if-match"], JSON.parse(payload)) : read(path);
  }

  async function handle(request, response) {
    const { status, headers, body } = await text(request)
      .then((payload) => answer(request, payload))
      .catch((error) => refuse(500, "Base.1.8.InternalError", error.message));
    response.writeHead(status, { "Content-Type": "application/json", ...headers }).end(body && JSON.stringify(body));
  }

  /** It refuses connections for that long, and comes back without its sessions, at first with no system. */
  function restart(seconds) {
    server.close().closeAllConnections();
    state.sessions.clear();
    state.restarts += 1;
    state.listsNoSystem = true;
    timers.push(
      setTimeout(() => server.listen(port, address), seconds * 1000),
      setTimeout(() => Object.assign(state, { listsNoSystem: false }), seconds * 1500),
    );
  }

  const timers = [];
  const server = (tls ? createTlsServer(tls, handle) : createServer(handle)).listen(0, address);
  await once(server, "listening");
  const { port } = server.address();
  const host = `${address.includes(":") ? `[${address}]` : address}:${port}`;
  return {
    /** A plan's `bmc` block. */
    bmc: {
      address: `redfish-virtualmedia${tls ? "" : "+http"}://${host}${pathsOf(profile).system}`,
      username: state.username,
      password: state.password,
    },
    host,
    state,
    restart,
    /** Such as "GET /redfish/v1". */
    requests,
    /** The requests that could change the server. */
    writes: () => requests.filter((request) => !request.startsWith("GET") && !request.includes(SESSIONS)),
    async stop() {
      for (const timer of timers) clearTimeout(timer);
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
