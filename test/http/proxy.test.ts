import { expect, test } from "vitest";
import { bypassesProxy, proxyFromEnvironment } from "../../src/http/proxy.ts";

test.each([
  ["a.example.com", ".example.com", true],
  ["example.com", ".example.com", false],
  ["example.com", "example.com", true],
  ["A.Example.com", " example.com", true],
  ["badexample.com", "example.com", false],
  ["10.1.2.3", "10.1.0.0/16", true],
  ["10.2.2.3", "10.1.0.0/16", false],
  ["10.1.2.3", "2.3", false],
  ["10.1.2.3", "10.1.2.3/99", false],
  ["fd00::1", "fd00:0::1", true],
  ["anything", "*", true],
  ["anything", "", false],
])("%s with noProxy %j: %s", (host, entry, expected) => {
  expect(bypassesProxy(host, [entry])).toBe(expected);
});

test("the environment's proxy follows the scheme and NO_PROXY, and spares loopback", () => {
  const env = { https_proxy: "secure:3128", HTTP_PROXY: "http://plain:80", NO_PROXY: ".lab" };
  const proxies = ["https://a.test", "http://a.test", "https://a.lab", "https://127.0.0.2"].map(
    (url) => proxyFromEnvironment(new URL(url), env)?.hostname,
  );
  expect(proxies).toEqual(["secure", "plain", undefined, undefined]);
});
