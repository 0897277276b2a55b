// Stands in for the kubelet: fills a pod's volumes and environment from the API, and runs its command as a process.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Gives the container's command, its environment and its mounts. Volumes are made below `root`. */
export async function preparePod(cluster, { metadata: { namespace }, spec }, root) {
  const get = (path) => cluster.send("GET", `/api/v1/namespaces/${namespace}/${path}`);
  const secretOf = async (name, key) => Buffer.from((await get(`secrets/${name}`)).data[key], "base64");
  const put = (path, content, mode) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content, { mode });
  };
  for (const { name, projected, persistentVolumeClaim } of spec.volumes) {
    mkdirSync(join(root, name), { recursive: true });
    if (persistentVolumeClaim) await get(`persistentvolumeclaims/${persistentVolumeClaim.claimName}`);
    for (const { configMap, secret, serviceAccountToken } of projected?.sources ?? []) {
      if (serviceAccountToken) {
        const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${spec.serviceAccountName}/token`;
        put(join(name, "token"), (await cluster.send("POST", path, { spec: {} })).status.token);
        put(join(name, "ca.crt"), readFileSync(cluster.ca));
        break;
      }
      for (const { key, path, mode = projected.defaultMode } of (configMap ?? secret).items) {
        const content = secret
          ? await secretOf(secret.name, key)
          : (await get(`configmaps/${configMap.name}`)).data[key];
        put(join(name, path), content, mode);
      }
    }
  }
  const [container] = spec.containers;
  const env = { KUBERNETES_SERVICE_HOST: "127.0.0.1", KUBERNETES_SERVICE_PORT: String(cluster.port) };
  const expand = (text) => text.replace(/\$\$|\$\((\w+)\)/g, (all, name) => (name ? (env[name] ?? all) : "$"));
  for (const { name, value = "", valueFrom: { secretKeyRef, fieldRef } = {} } of container.env)
    env[name] = secretKeyRef
      ? String(await secretOf(secretKeyRef.name, secretKeyRef.key))
      : fieldRef
        ? namespace
        : expand(value);
  const mounts = container.volumeMounts.map(({ name, subPath = "", mountPath, readOnly }) => ({
    from: join(root, name, subPath),
    to: mountPath,
    readOnly,
  }));
  return { command: container.command.map(expand), cwd: container.workingDir, env, mounts };
}

/** The command that runs a prepared pod in namespaces of its own. The folders in `hidden` start out empty there. */
export function podCommand({ command, cwd, mounts }, hidden) {
  const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
  const lines = [
    ...["/run", "/var/lib", ...hidden].map((dir) => `mount -t tmpfs none ${quoted(dir)}`),
    ...mounts.map(({ from, to, readOnly }) => {
      const [source, target] = [from, to].map(quoted);
      const make = `if [ -d ${source} ]; then mkdir -p ${target}; else install -D /dev/null ${target}; fi`;
      return `${make}; mount --bind ${readOnly ? "-o ro" : ""} ${source} ${target}`;
    }),
    `cd ${quoted(cwd)}`,
    '"$@"',
  ];
  return [
    "unshare",
    "--mount",
    "--pid",
    "--kill-child",
    "--mount-proc",
    "sh",
    "-ec",
    lines.join("\n"),
    "sh",
    ...command,
  ];
}
