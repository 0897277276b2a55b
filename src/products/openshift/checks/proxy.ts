import { probeProxy } from "../../../checks/proxy.ts";
import { parseImageName } from "../../../checks/registry.ts";
import { probePort } from "../../../checks/tcp.ts";
import { fail, pass, warn } from "../../../checks/verdicts.ts";
import { proxyTitle, type Target } from "../../../http/proxy.ts";
import { hostAndPort, hostOf, parseUrl } from "../../../http/urls.ts";
import type { Verdict } from "../../../model/check.ts";
import type { Lab } from "../../../model/lab.ts";
import { withDeadline } from "../../../process/timers.ts";
import { pemCertificates } from "../config/cluster.ts";
import type { Field } from "../config/field.ts";
import type { Cluster } from "./install.ts";
import { installerSeconds, releaseOf } from "./installer.ts";
import { labCheck, patienceOf } from "./lab-check.ts";
import { nodeProxyFor } from "./no-proxy.ts";
import { mirrorsOf } from "./release-image.ts";

/** Where a release lives, unless an installer says otherwise. */
const USUAL_RELEASE = "quay.io/openshift-release-dev/ocp-release";

export const proxyCheck = labCheck({
  id: "openshift-proxy",
  summary: "The config's proxy answers, accepts its login and opens a tunnel to the registry",
  probes(cluster, lab) {
    const [secure, plain] = [cluster.config.get("proxy", "httpsProxy"), cluster.config.get("proxy", "httpProxy")];
    return (plain.text === secure.text ? [secure] : [secure, plain]).flatMap((field) => {
      const proxy = parseUrl(field.text);
      if (!proxy?.hostname) return [];
      const run = async (signal: AbortSignal): Promise<Verdict> =>
        judgeProxy(cluster, field, proxy, field === secure ? await proxiedRegistry(lab, cluster) : undefined, signal);
      return [{ timeoutSeconds: installerSeconds(lab) + lab.plan.checkTimeoutSeconds, run }];
    });
  },
});

async function proxiedRegistry(lab: Lab, cluster: Cluster): Promise<Target | undefined> {
  const image = parseImageName((await releaseOf(lab, cluster)).image ?? USUAL_RELEASE);
  const url = image && parseUrl(`https://${(mirrorsOf(cluster.config, image)[0]?.image ?? image).registry}`);
  return url && nodeProxyFor(cluster.config, hostOf(url)) && { host: hostOf(url), port: Number(url.port || 443) };
}

async function judgeProxy(
  cluster: Cluster,
  { place }: Field,
  proxy: URL,
  target: Target | undefined,
  outer: AbortSignal,
): Promise<Verdict> {
  const title = `The proxy ${proxyTitle(proxy)}`;
  const fix = "Start the proxy, or correct its address.";
  const port = Number(proxy.port || (proxy.protocol === "https:" ? 443 : 80));
  const state = await probePort(hostOf(proxy), port, { seconds: patienceOf(cluster), signal: outer });
  // The install needs the proxy only where the release comes through it.
  if (state === "refused") return (target ? fail : warn)(`${title} refuses connections.`, fix, place);
  if (state !== "open")
    return warn(`${title} ${state === "silent" ? "does not answer" : "has no address"} from this machine.`, fix, place);
  if (!target) return pass(`${title} accepts connections.`);

  const ca = pemCertificates(cluster.config.get("additionalTrustBundle").text);
  const fault = await withDeadline(
    cluster.plan.checkTimeoutSeconds / 2,
    (signal) => probeProxy(proxy, target, { ca, signal }),
    outer,
  );
  const endpoint = hostAndPort(target.host, target.port);
  if (!fault) return pass(`${title} opens a tunnel to ${endpoint}.`);
  const message = `No tunnel to the registry: ${fault.message}.`;
  if (fault.failure === "login")
    return fail(message, "Put the right user and password, percent-encoded, into the proxy's URL.", place);
  return warn(message, `Allow the nodes to reach ${endpoint} through the proxy, or add it to noProxy.`, place);
}
