import { generateKeyPairSync } from "node:crypto";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createSecrets } from "../../src/redact/secrets.ts";
import { base64, ENCODINGS, secretValue } from "../evidence/encodings.ts";

const SEEDED = { seed: 4, numRuns: 150 };
const KEY = generateKeyPairSync("ec", { namedCurve: "P-384" }).privateKey.export({ type: "pkcs8", format: "pem" });
const KEY_LINES = KEY.trim().split("\n").slice(1, -1);

function secretsOf(...values) {
  const secrets = createSecrets();
  secrets.add(values);
  return secrets;
}

function streamed(secrets, input, sizes) {
  const bytes = Buffer.from(input);
  const masker = secrets.createMasker();
  const out = [];
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    const size = sizes[turn % sizes.length];
    out.push(masker.push(bytes.subarray(at, at + size)));
    at += size;
  }
  return Buffer.concat([...out, masker.flush()]);
}

const readSizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1, maxLength: 5 });

describe("known values", () => {
  test.for(Object.entries(ENCODINGS))("are removed when %s, however the reads fall", ([, encoding]) => {
    fc.assert(
      fc.property(secretValue, readSizes, (secret, sizes) => {
        const secrets = secretsOf(secret);
        const input = `node 10.1.0.10 said ${encoding.write(secret)} to api.lab.test\nnext line\n`;
        for (const output of [secrets.redact(input), streamed(secrets, input, sizes).toString()]) {
          expect(output).toMatch(/^node 10\.1\.0\.10 said .*\[REDACTED\].* to api\.lab\.test\nnext line\n$/s);
          expect(encoding.leaks(output, secret)).toBe(false);
        }
      }),
      { ...SEEDED, numRuns: 40 },
    );
  });

  test("a word-like password goes where it stands alone, and stays inside names", () => {
    const input = "pull registry.redhat.io/redhat/ubi as redhat-ci with redhat, ipmitool -Predhat";
    expect(secretsOf("redhat").redact(input)).toBe(
      "pull registry.redhat.io/redhat/ubi as redhat-ci with [REDACTED], ipmitool -P[REDACTED]",
    );
  });

  test("a password that is a word of every log goes only where it stands as a password", () => {
    const input = "Missing sudo password for admin\npassword: admin\nhttps://root:password@bmc/ YWRtaW4=";
    expect(secretsOf("admin", "password").redact(input)).toBe(
      "Missing sudo password for admin\npassword: [REDACTED]\nhttps://root:[REDACTED]@bmc/ [REDACTED]",
    );
  });

  test("the logins inside a pull secret are secrets of their own", () => {
    const auth = base64("robot:Xk29fLq0zz");
    const secrets = secretsOf(JSON.stringify({ auths: { "quay.io": { auth } } }, null, 2));
    expect(secrets.redact(`quay.io refused ${auth} and Xk29fLq0zz`)).toBe("quay.io refused [REDACTED] and [REDACTED]");
  });

  test("a value of several lines goes, also when indented and read line by line", () => {
    const output = streamed(secretsOf("first part\nsecond part\n"), "a: |\n  first part\n  second part\nb: 1\n", [1]);
    expect(output.toString()).toBe("a: |\n  [REDACTED]\nb: 1\n");
  });

  test("wrapped base64 goes from a journal, whose lines have prefixes", () => {
    const input = ENCODINGS["in wrapped base64"].write("Xk29fLq0zzXk29fLq0zz").replace(/^/gm, "Jan 1 node app[7]: ");
    expect(streamed(secretsOf("Xk29fLq0zzXk29fLq0zz"), `${input}\n`, [1]).toString()).toMatch(
      /^Jan 1 node app\[7\]: (eHh4)+\[REDACTED\]\nJan 1 node app\[7\]: \[REDACTED\]=*\n$/,
    );
  });

  test("a very long value goes", () => {
    const secret = Array.from({ length: 2000 }, (_, index) => `k${index}`).join("-");
    expect(streamed(secretsOf(secret), `a ${secret} b\n`, [3000]).toString()).toMatch(/^a (\[REDACTED\])+ b\n$/);
  });
});

describe("shapes", () => {
  test.for([
    'Login to the console with user: "kubeadmin", and password: "«some words»"',
    'msg="Login to the console with user: \\"kubeadmin\\", and password: \\"«abcde-fghij»\\""',
    "«aB3de-FGh2j-kLmn9-pqRst»",
    "httpProxy: http://squid:«p@ss!w0rd»@proxy.lab.test:3128/",
    "    password: «calvin»",
    "    password: «two words» # the BMC",
    "  - password: |-\n      «two words»\n    user: root",
    "- bmc_password: '«it''s»'",
    "node1 ansible_become_pass=«hunter» ansible_host=10.0.0.1",
    'export API_TOKEN="«a b»"',
    "GET /v2?access_token=«abc123»&scope=pull",
    '{"auths":{"quay.io":{"auth":"«dXNlcjpwYXNz»","email":"a@b.test"}}}',
    '"{\\\\\\"auth\\\\\\":\\\\\\"«dXNlcjpwYXNz»\\\\\\"}"',
    "{'password': u'«x y»', 'user': 'root'}",
    "    client-key-data: «LS0tLS1CRUdJTg==»",
    "  .dockerconfigjson: «e30K»",
    '{"name":"DB_PASSWORD","value":"«swordfish»"}',
    "- name: DB_PASSWORD\n  value: «swordfish»",
    "Authorization: Basic «cm9vdDpjYWx2aW4=»",
    "X-Auth-Token: «0123abcd»",
    "oc login --token=«sha256~abcdefghijklmnopqrstuvwxyz» --server=https://api:6443",
    "got «eyJhbGciOiJSUzI1NiJ9.eyJzdWIiOiJ4In0.c2lnbmF0dXJl» back",
    "ipmitool -I lanplus -U root -P «calvin» power status",
    "sshpass -p «calvin» ssh core@node",
    "podman login -u me --password «calvin» quay.io",
    "curl -k -u root:«calvin» https://bmc/redfish/v1",
    "      psk: «correct horse»",
    "      mka-cak: «50b71a8ef0bd5751ea76de6d6c98c03a»",
    "nmcli con mod macsec0 macsec.mka-cak «50b71a8ef0bd5751» macsec.mka-ckn f2b4",
    '"cmd": ["podman", "login", "-u", "init", "-p", "«two words!»", "registry.lab.test"]',
    '"cmd": [\n        "oc",\n        "login",\n        "-p",\n        "«pa\\"ss»",\n        "https://api:6443"\n    ],',
    "cmd:\n  - podman\n  - login\n  - -p\n  - «hunter»\n  - quay.io",
    "{'cmd': [u'oc', u'login', u'-p', u'«hunter»']}",
    '"{\\"cmd\\": [\\"sshpass\\", \\"-p\\", \\"«hunter»\\", \\"ssh\\"]}"',
    '["curl", "-k", "-u", "root:«calvin»", "https://bmc"]',
    '["subscription-manager", "register", "--password", "«hunter»", "--force"]',
    '["skopeo", "copy", "--dest-creds", "«init:hunter»", "docker://a"]',
    "skopeo copy --src-creds=«init:hunter» docker://a",
    "curl -sku root:«cal!vin» https://bmc",
    "curl --proxy-user squid:«hunter» https://quay.io",
    "htpasswd -bBc /opt/registry/auth/htpasswd init «hunter»",
    "htpasswd -c -B -b users.htpasswd admin «hunter»",
    "htpasswd -nbB admin «hunter» > users",
    "ipmitool user set password 2 «hunter» 20",
    "echo 'root:«two words»' | chpasswd",
    "echo «hunter» | passwd --stdin root",
    'echo "«hunter»" | podman login -u me --password-stdin quay.io',
    "Quay is available at https://quay.lab.test:8443 with credentials (init, «Xk29fLq0zz»)",
    "        auth_pass «hunter»",
    "    stats auth admin:«hunter»",
    "  user admin insecure-password «hunter»",
    "password   = «hunter»",
    "rootpw --plaintext «hunter»",
    "<password>«two words»</password>",
    "\tkey = «AQBvaBFZAAAAABAA9VHgwCg3rWn8fMaX8KL01A==»",
    "Set-Cookie: sessionKey=«0123456789abcdef0123»; path=/",
    "core:«$6$saltsalt$abcdefghijklmnopqrstuvwxyz0123456789»:19000",
  ])("%s", (marked) => {
    const input = `${marked.replace(/[«»]/g, "")}\n`;
    const expected = `${marked.replace(/«.*»/, "[REDACTED]")}\n`;
    expect(secretsOf().redact(input)).toBe(expected);
    expect(streamed(secretsOf(), input, [1]).toString()).toBe(expected);
    expect(secretsOf().redact(expected)).toBe(expected);
  });

  test.for([
    "failed to get token: connection refused",
    'invalid "install-config.yaml" file: pullSecret: Invalid value',
    "auth: error contacting auth provider (retrying in 2s)",
    "cat: /etc/passwd: No such file or directory",
    "sudo: core : PWD=/home/core ; USER=root ; COMMAND=/bin/true",
    "core ALL=(ALL) NOPASSWD: ALL",
    '"Unable to retrieve" secret="openshift-etcd/etcd-all-certs" err="not found"',
    "automountServiceAccountToken: true",
    "password_file: /etc/bmc.txt",
    'password: "{{ vault_password }}"',
    '{"prompt": "Password: ", "host": "master-0"}',
    "docker://registry.lab.test:5000/ocp@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef",
    "ssh://core@10.1.0.10:22 https://[fd00::1]:6443/healthz",
    "ansible-playbook --ask-pass site.yml",
    "oc login https://api:6443 && mkdir -p /tmp/work",
    '"cmd": ["oc", "login", "--kubeconfig", "a"], "then": ["mkdir", "-p", "work"]',
    '["podman", "login", "--password-stdin", "quay.io"]',
    "usage: login --user <user> --password <password> <registry>",
    "htpasswd -c users.htpasswd admin",
    "rootpw --lock",
    "psk-flags: 0",
    "Setting GA feature gate DisableKubeletCloudCredentialProviders=true. It will be removed",
    "echo done | tee log",
    "pod/etcd-guard-extra-large-nodes",
    "token: 10.1.0.10:6443 refused",
  ])("leaves alone: %s", (line) => {
    expect(secretsOf().redact(line)).toBe(line);
  });

  test.for([
    ["as it is", KEY],
    ["indented", KEY.replace(/^/gm, "    ")],
    ["in JSON", JSON.stringify({ data: KEY })],
    ["on one line", KEY.replaceAll("\n", " ")],
    ["in a journal", KEY.replace(/^(?=.)/gm, "Jan 01 10:00:00 master-0 setup.sh[12]: ")],
    ["cut short", KEY.slice(0, KEY.indexOf(KEY_LINES[2]))],
  ])("a private key goes %s", ([, written]) => {
    const input = `${written}\nmaster-0 is not ready.\n`;
    for (const output of [secretsOf().redact(input), streamed(secretsOf(), input, [7]).toString()]) {
      for (const line of KEY_LINES) expect(output).not.toContain(line.slice(0, 12));
      expect(output).toContain("\nmaster-0 is not ready.\n");
    }
  });

  test("a key whose start was cut off goes", () => {
    expect(secretsOf().redact(KEY.slice(KEY.indexOf("\n")))).not.toContain(KEY_LINES[1]);
  });

  test("files inside an Ignition config are searched", () => {
    const manifest = `kind: Secret\ndata:\n  a: ${base64(KEY)}\n`;
    const auths = '{"auths":{"quay.io":{"auth":"dXNlcjpwYXNzd29yZDEyMw=="}}}';
    const sources = [
      `;base64,${base64(manifest)}`,
      `;base64,${base64(gzipSync(KEY))}`,
      `,${encodeURIComponent(auths)}`,
    ];
    const [nested, packed, escaped] = JSON.parse(secretsOf().redact(JSON.stringify(sources.map((s) => `data:${s}`))));
    expect(nested.replace(/\[REDACTED\]/g, "").length).toBeLessThan(sources[0].length - KEY_LINES.join("").length);
    expect(packed).toMatch(/^data:;base64,\[REDACTED\]=*$/);
    expect(decodeURIComponent(escaped)).toBe('data:,{"auths":{"quay.io":{"auth":"[REDACTED]"}}}');
  });
});

test("redacted JSON stays valid, and keeps its other fields", () => {
  const phrases = ["password: ", "password=", "token: '", 'secret="', "--password ", "http://a:", "\n", '"', "'", "\\"];
  const prose = fc.array(fc.oneof(fc.constantFrom(...phrases), fc.string({ maxLength: 6 }))).map((all) => all.join(""));
  fc.assert(
    fc.property(secretValue, prose, fc.nat(), (secret, text, number) => {
      const inner = JSON.stringify({ password: secret, pin: 123456 });
      const document = { a: `${text}${secret}`, b: text, password: number, inner, note: "it's", host: "master-0" };
      const output = JSON.parse(secretsOf(secret, "123456").redact(JSON.stringify(document)));
      expect(output).toMatchObject({ password: "[REDACTED]", note: "it's", host: "master-0" });
      expect(JSON.parse(output.inner)).toEqual({ password: "[REDACTED]", pin: "[REDACTED]" });
    }),
    { ...SEEDED, numRuns: 400 },
  );
});

describe("the masker", () => {
  test("passes any other bytes unchanged", () => {
    fc.assert(
      fc.property(fc.uint8Array({ maxLength: 600, size: "max" }), readSizes, (bytes, sizes) => {
        expect(streamed(secretsOf("Xk29fLq0zz"), bytes, sizes).equals(bytes)).toBe(true);
      }),
      SEEDED,
    );
  });

  test.for(["BECOME password: ", "Vault password:", "Continue? [y/N]", "a whole line\n", "waiting ...."])(
    "lets %j through at once",
    (prompt) => {
      expect(secretsOf("Xk29 fLq0zz").createMasker().push(Buffer.from(prompt)).toString()).toBe(prompt);
    },
  );

  test("holds back only a bounded part of an endless word", () => {
    const masker = secretsOf().createMasker();
    const chunk = Buffer.alloc(100_000, "aB3");
    const sent = Array.from({ length: 10 }, () => masker.push(chunk).length).reduce((a, b) => a + b);
    expect(sent).toBeGreaterThan(800_000);
  });
});

test.for([
  "Kernel command line: netroot=iscsi:node:SECRET@10.1.0.2::3260::iqn.2020-01.lab:boot quiet",
  "HTTPS_PROXY=me:SECRET@proxy.lab:3128 NO_PROXY=.lab",
  "headers: map[Accept:[application/json] X-Secret-Key:[SECRET]]",
  "map[Authorization:[SECRET] Accept:[*/*]]",
  "BMC:{Username:root Password:SECRET Address:ipmi://10.0.0.1}",
  "racadm -r 10.0.0.1 -u root -p SECRET jobqueue view",
])("an unknown value goes from %s", (line) => {
  const input = `${line.replace("SECRET", "Zq7xW2pLm9Kd4")}\n`;
  const expected = `${line.replace("SECRET", "[REDACTED]")}\n`;
  expect([secretsOf().redact(input), streamed(secretsOf(), input, [1]).toString()]).toEqual([expected, expected]);
});
