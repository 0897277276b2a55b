import { warn } from "../../../checks/verdicts.ts";
import { didYouMean } from "../../../formats/suggest.ts";
import type { Field } from "../config/field.ts";
import { configCheck } from "./config-check.ts";
import { readsConfigs } from "./install.ts";

/** The known keys of each section, by its path without list positions. Other sections are not looked into. */
type KnownFields = Record<string, string>;

const POOL = "name replicas platform hyperthreading architecture fencing diskSetup management";
const MIRROR = "source mirrors sourcePolicy";
const ROOT_HINTS =
  "deviceName hctl model vendor serialNumber minSizeGigabytes wwn wwnWithExtension wwnVendorExtension rotational";
const BMC = "address username password disableCertificateVerification";

export const INSTALL_FIELDS: KnownFields = {
  "": `apiVersion kind metadata baseDomain sshKey pullSecret networking controlPlane arbiter compute platform proxy
    additionalTrustBundle additionalTrustBundlePolicy imageContentSources imageDigestSources publish fips
    operatorPublishingStrategy cpuPartitioningMode credentialsMode bootstrapInPlace capabilities featureSet
    featureGates osImageStream pki`,
  controlPlane: POOL,
  arbiter: POOL,
  compute: POOL,
  networking: `networkType machineNetwork clusterNetwork serviceNetwork clusterNetworkMTU ovnKubernetesConfig
    machineCIDR serviceCIDR clusterNetworks type`,
  "networking.machineNetwork": "cidr",
  "networking.clusterNetwork": "cidr hostPrefix hostSubnetLength",
  platform: `none baremetal external aws azure gcp ibmcloud nutanix openstack ovirt powervc powervs vsphere libvirt
    alibabacloud`,
  "platform.baremetal": `hosts apiVIPs ingressVIPs apiVIP ingressVIP libvirtURI clusterProvisioningIP provisioningHostIP
    bootstrapProvisioningIP externalBridge externalMACAddress provisioningNetwork provisioningBridge
    provisioningMACAddress provisioningNetworkInterface provisioningNetworkCIDR provisioningDHCPExternal
    provisioningDHCPRange defaultMachinePlatform bootstrapOSImage clusterOSImage bootstrapExternalStaticIP
    bootstrapExternalStaticGateway bootstrapExternalStaticDNS loadBalancer additionalNTPServers bmcVerifyCA
    dnsRecordsType provisioningNetworkGateway`,
  "platform.baremetal.hosts": "name bmc role bootMACAddress hardwareProfile rootDeviceHints bootMode networkConfig",
  "platform.baremetal.hosts.bmc": BMC,
  "platform.baremetal.hosts.rootDeviceHints": ROOT_HINTS,
  proxy: "httpProxy httpsProxy noProxy",
  imageContentSources: MIRROR,
  imageDigestSources: MIRROR,
  bootstrapInPlace: "installationDisk",
  capabilities: "baselineCapabilitySet additionalEnabledCapabilities",
};

export const AGENT_FIELDS: KnownFields = {
  "": "apiVersion kind metadata rendezvousIP hosts additionalNTPSources bootArtifactsBaseURL minimalISO",
  hosts: "hostname role rootDeviceHints interfaces networkConfig bmc",
  "hosts.interfaces": "name macAddress",
  "hosts.rootDeviceHints": ROOT_HINTS,
  "hosts.bmc": BMC,
};

export const unknownFieldsCheck = configCheck({
  id: "openshift-unknown-fields",
  summary: "install-config has no misspelt or misplaced field, which the installer would drop",
  passed: "Every field is known.",
  applies: (cluster) => readsConfigs(cluster) && cluster.configs.installFile !== undefined,
  rules: [
    ({ config }) =>
      unknownFields(config, INSTALL_FIELDS).map(({ field, suggestion }) =>
        warn(
          `The installer ignores the unknown field ${field.name}.${suggestion}`,
          "Correct its name or indentation, or remove it.",
          field.place,
        ),
      ),
  ],
});

export function unknownFields(
  section: Field,
  known: KnownFields,
  path: string = "",
): { field: Field; suggestion: string }[] {
  const names = known[path]?.split(/\s+/);
  if (!names) return [];
  return [section, ...section.items].flatMap((entry) =>
    entry.keys.flatMap((key) => {
      const name = names.find((candidate) => candidate.toLowerCase() === key.toLowerCase());
      if (!name) return [{ field: entry.get(key), suggestion: didYouMean(key, names) }];
      return unknownFields(entry.get(key), known, path ? `${path}.${name}` : name);
    }),
  );
}
