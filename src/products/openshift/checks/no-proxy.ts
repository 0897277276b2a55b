import { parseAddress, rangeOf } from "../../../checks/addresses.ts";
import { warn } from "../../../checks/verdicts.ts";
import { bypassesProxy, proxyFromEnvironment, proxyTitle } from "../../../http/proxy.ts";
import { hostOf, parseUrl } from "../../../http/urls.ts";
import type { Check, Verdict } from "../../../model/check.ts";
import { clusterDomain, mirrorRules, NETWORK_KINDS, networksOf } from "../config/cluster.ts";
import type { Field } from "../config/field.ts";
import { baremetalEntries } from "../config/nodes.ts";
import { configCheck } from "./config-check.ts";
import { type Cluster, clusterOf, readsConfigs } from "./install.ts";

export const noProxyCheck = configCheck({
  id: "openshift-no-proxy",
  summary: "noProxy keeps the cluster's routes, the lab's mirrors and the BMCs away from the proxy",
  passed: "noProxy covers the lab.",
  applies: (cluster) => readsConfigs(cluster) && cluster.config.get("proxy", "httpsProxy").isSet,
  rules: [proxiedLabHosts],
});

export const callerProxyCheck: Check = {
  id: "openshift-caller-proxy",
  summary: "This shell's HTTPS_PROXY does not come between the installer and the API",
  stage: "input",
  async probes(lab) {
    const cluster = await clusterOf(lab);
    const domain = cluster && clusterDomain(cluster.config);
    if (!cluster || !domain || cluster.purpose === "assets") return [];
    const proxy = proxyFromEnvironment(new URL(`https://api.${domain}`), { ...lab.env, ...cluster.labStep?.env });
    if (!proxy) return [];
    const message = `HTTPS_PROXY is set, so the installer asks the proxy ${proxyTitle(proxy)} for api.${domain}.`;
    return [{ run: async () => warn(message, `Add .${domain} to NO_PROXY, unless that is the way to the lab.`) }];
  },
};

/** The proxy through which the nodes reach a host by HTTPS. The installer adds the cluster's own networks to noProxy. */
export function nodeProxyFor(config: Field, host: string): URL | undefined {
  const noProxy = [
    ...config.get("proxy", "noProxy").text.split(","),
    ...NETWORK_KINDS.flatMap((kind) => networksOf(config, kind).map(({ network }) => network.text)),
    ...["localhost", "127.0.0.1", ".svc", ".cluster.local", `api-int.${clusterDomain(config)}`],
  ];
  return bypassesProxy(host, noProxy) ? undefined : parseUrl(config.get("proxy", "httpsProxy").text);
}

function proxiedLabHosts({ config, configs }: Cluster): Verdict[] {
  const hostIn = (address: string): string[] =>
    [parseUrl(`https://${address.replace(/^.*:\/\//, "")}`) ?? []].flat().map(hostOf);
  const isInLab = (host: string): boolean => {
    const address = parseAddress(host);
    return address
      ? rangeOf(address) !== "unicast"
      : !host.includes(".") || host.endsWith(`.${config.get("baseDomain").text}`);
  };
  const domain = clusterDomain(config);
  const groups = {
    "the cluster's own routes": domain ? [`oauth-openshift.apps.${domain}`] : [],
    "the mirror": mirrorRules(config)
      .flatMap((rule) => rule.get("mirrors").items.flatMap(({ text }) => hostIn(text)))
      .filter(isInLab),
    "the BMCs": baremetalEntries(configs)
      .map(({ field }) => field.get("bmc", "address").text)
      .filter((text) => /redfish|idrac|ilo/.test(text))
      .flatMap(hostIn),
  };
  return Object.entries(groups).flatMap(([title, hosts]) => {
    const proxied = [...new Set(hosts)].filter((host) => nodeProxyFor(config, host));
    if (proxied.length === 0) return [];
    const entries = proxied
      .slice(0, 5)
      .map((host) => host.replace(/^oauth-openshift\.apps/, ""))
      .join(",");
    return [
      warn(
        `The nodes would reach ${title} through the proxy, which often has no way into the lab.`,
        `Add ${entries}${proxied.length > 5 ? " and the others" : ""} to proxy.noProxy.`,
        config.get("proxy", "noProxy").place,
      ),
    ];
  });
}
