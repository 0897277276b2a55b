import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { onTestFinished } from "vitest";
import { runChecks } from "../../src/checks/runner.ts";
import { checksOf as checksOfLab, openLab } from "../../src/engine/lab/open-lab.ts";
import { readYamlFile } from "../../src/formats/yaml/file.ts";
import { basePlan } from "../../src/plan/base-plan.ts";
import { fixedPlan, openPlan } from "../../src/workflows/plans/open-plan.ts";
import { PRODUCTS } from "../../src/workflows/products.ts";

/** Stops a lab server when the test ends. */
export async function kept(starting) {
  const started = await starting;
  onTestFinished(() => started.stop());
  return started;
}

/**
 * What `rerack check PATH` finds, without the cost of starting the command. Offline, unless `live` names the checks
 * to run. PATH is empty unless the sandbox has changed it, so that no installer of this machine's is found.
 */
export async function checksOf(box, path, { live, trigger = () => ({ type: "start" }) } = {}) {
  const source = path.endsWith("rerack.yaml")
    ? openPlan({ env: process.env }, readYamlFile(box.path(path)), {})
    : fixedPlan({ ...basePlan("test", box.dir), inspected: box.path(path) });
  const env = { ...box.env, PATH: box.env.PATH === process.env.PATH ? "" : box.env.PATH };
  const opened = openLab(source, { allProducts: PRODUCTS, home: box.state, env, offline: !live });
  try {
    const lab = await opened.readConfigs();
    const checks = checksOfLab(lab).filter(({ id }) => (live ? live.includes(id) : id.startsWith("openshift-")));
    return (await runChecks({ lab, checks, trigger: trigger(lab), skip: [] })).results;
  } finally {
    await opened.ssh.close();
  }
}

/** The warnings and failures, each as `STATUS ID: MESSAGE`. */
export function faultsIn(results) {
  return results.filter(({ status }) => status === "warn" || status === "fail").map(describe);
}

export function resultsOf(results, id) {
  return results.filter((result) => result.id === id).map(describe);
}

function describe({ status, id, message }) {
  return `${status} ${id}: ${message}`;
}

/** A CONNECT proxy that takes every target to be on loopback. `login` is `user:password`. */
export async function startProxy({ login, denies = false } = {}) {
  const targets = [];
  const server = createServer().on("connect", (request, client) => {
    targets.push(request.url);
    client.on("error", () => {});
    if (login && request.headers["proxy-authorization"] !== `Basic ${btoa(login)}`)
      return client.end("HTTP/1.1 407 No\r\n\r\n");
    if (denies) return client.end("HTTP/1.1 403 No\r\n\r\n");
    const far = connect(Number(request.url.split(":").at(-1)), "127.0.0.1", () => {
      client.write("HTTP/1.1 200 OK\r\n\r\n");
      client.pipe(far).pipe(client);
    }).on("error", () => client.end("HTTP/1.1 502 No\r\n\r\n"));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { address: `127.0.0.1:${server.address().port}`, targets, stop: () => void server.close() };
}
