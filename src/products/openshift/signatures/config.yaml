- id: reserved-machine-network
  category: config
  action: stop
  weight: 98
  watch: final
  summary: The machine network is a documentation range, which the etcd operator refuses.
  fix: >-
    Set networking.machineNetwork in install-config.yaml to the hosts' real subnet, outside 192.0.2.0/24 and
    2001:db8::/32, and install again from a new folder.
  match:
    - "machineNetwork CIDR is reserved and unsupported"
  examples:
    - 'F0301 10:00:01.000001 1 render.go:66] machineNetwork CIDR is reserved and unsupported: "2001:db8::"'
  counterexamples:
    - "using machineNetwork CIDR 10.1.0.0/24"

- id: install-config-invalid
  category: config
  action: stop
  weight: 80
  summary: The installer refuses its configuration.
  fix: Correct the field that the quoted line names. `rerack check` shows the line in the file.
  match:
    - 'invalid "?(?:install|agent)-config(?:\.yaml)?"? (?:file|configuration)'
    - "invalid (?:install config|Agent Config|Hosts configuration|NMStateConfig|ClusterImageSet)"
    - "failed to unmarshal (?:install|agent)-config"
    - 'failed to (?:load|parse) (?:first occurrence of )?(?:asset "(?:Install|Agent) Config"|unknown field)'
    - '(?:platform|networking|controlPlane|compute\[\d\]|hosts\[\d+\]|baseDomain|sshKey)[\w.[\]]*: (?:Invalid|Required|Unsupported|Duplicate|Forbidden)\b'
    - 'cannot create the cluster because "none" is a UPI platform'
    - "missing rendezvousIP|rendezvous ?IP .*(?:is not|must|not found)"
    - "failed to validate network yaml|failed to execute 'nmstatectl gc'"
    - "not enough hosts found"
    - "no platform configured in metadata"
    - "must provide bootstrap host address"
    - '(?:bootstrapInPlace|imageContentSources|imageDigestSources|capabilities|featureSet|publish|rendezvousIP|apiVersion|proxy)[\w.[\]]*: (?:Invalid|Required|Unsupported|Duplicate|Forbidden)\b'
    - 'failed to generate asset "Platform(?: Provisioning Check)?": (?:unable to (?:list|find)|no \w+ found|platform\.)'
    - 'failed to generate asset "(?:Base Domain|Cluster Name|Platform|SSH Key|Pull Secret)": (?:EOF|interrupt|failed UserInput|Unexpected Escape|did not find any)'
    - "bootstrap host address and at least one control plane host address must be"
    - "cluster cannot be created with (?:platform set to|bootstrapInPlace)"
    - "missing configuration or manifest file|both AgentConfig and NMStateConfig are empty"
    - 'number of \w+ hosts defined \(\d+\) exceeds the configured'
    - "staticNetwork configuration is not valid|invalid NMState configurations provided"
    - "IPI requires MachineAPI capability"
  unless:
    - 'pullSecret|additionalTrustBundle: |executable file not found|level=warn|\bWARNING\b|no such host'
    - "Attempted to gather"
    - "dial tcp|already has record sets|in use by another cluster"
    - '" is invalid: '
  examples:
    - 'failed to load asset "Install Config": invalid "install-config.yaml" file: networking.serviceNetwork: Required value'
    - 'level=error msg=invalid Agent Config configuration: rendezvousIP: Invalid value: "x"'
    - "failed to unmarshal install-config.yaml: no"
    - 'cannot create the cluster because "none" is a UPI platform'
    - "missing rendezvousIP in agent-config, at least one host networkConfig, or at least one NMStateConfig manifest"
    - "failed to execute 'nmstatectl gc', error: InvalidArgument"
    - "not enough hosts found (1) to support all the configured ControlPlane replicas (3)"
    - "level=fatal msg=no platform configured in metadata"
    - "level=fatal msg=must provide bootstrap host address"
    - 'failed to generate asset "SSH Key": failed UserInput: interrupt'
    - "level=fatal msg=bootstrap host address and at least one control plane host address must be provided"
    - 'failed to generate asset "Platform Provisioning Check": platform.baremetal.hosts: not enough'
    - "cluster cannot be created with platform set to 'none'"
    - "level=fatal msg=both AgentConfig and NMStateConfig are empty"
    - "the number of master hosts defined (4) exceeds the configured ControlPlane replicas (3)"
    - "level=fatal msg=staticNetwork configuration is not valid"
    - "level=fatal msg=IPI requires MachineAPI capability"
  counterexamples:
    - "Consuming Install Config from target directory"

- id: install-input-refused
  category: config
  action: stop
  weight: 32
  summary: The installer cannot use a file in its folder, or what that file asks for.
  fix: Correct what the quoted line names, and make the files again in an empty folder.
  match:
    - 'failed to load asset "'
    - 'failed to generate asset "(?:(?:Master|Worker) Machines|Platform(?: Provisioning Check)?|Base Domain|Cloud Provider Config|NMState Config|Agent Manifests)"'
    - "multiple manifests for group "
    - ': No \w+ build found|base ISO for \S+ not found in release image'
    - 'content length \(\d+\) exceeds embed area size'
    - "invalid log-level: "
  unless:
    - "dial tcp|timeout|hosted zone"
  examples:
    - 'level=fatal msg=failed to load asset "Agent Manifests": odd'
    - 'level=fatal msg=failed to generate asset "Master Machines": failed to fetch availability zones'
    - "level=fatal msg=multiple manifests for group a kind B namespace c name d: a.yaml, b.yaml"
    - "level=fatal msg=rhcos-4.15/s390x: No vmware build found"
    - "level=fatal msg=ignition content length (300000) exceeds embed area size (262144)"
    - 'level=fatal msg=invalid log-level: not a valid logrus Level: "x"'
  counterexamples:
    - 'level=fatal msg=failed to generate asset "Cluster": failed to create cluster'

- id: hypervisor-setting-wrong
  category: config
  action: stop
  weight: 66
  summary: The hypervisor or cloud does not accept the login, or has no object by the given name.
  fix: Check the account, and the full path of the datacenter, cluster, datastore, network, pool or template.
  match:
    - "Cannot complete login due to an incorrect user name or password"
    - 'resolves to multiple (?:instances|\w+s)\b'
    - '\b(?:vm|template|network|resource pool|datastore|datacenter|folder|cluster|host) ''[^'']+'' not found'
    - '\bPool \S+ not found'
    - "Invalid (?:datastore path|configuration for device)|The operation is not supported on the object"
    - 'Unable to find (?:the )?(?:datacenter|datastore|cluster|template|portgroup|folder)\b'
    - "Unknown OS name |Unknown --os-variant"
    - "Error during SSO authentication"
    - 'InvalidClientTokenId|AuthFailure: |\(AuthFailure\)|Unable to locate credentials|AADSTS\d|no clouds\.yaml file found'
    - 'failed to generate asset "Platform Credentials Check": (?!.*(?:dial tcp|x509))'
    - "error loading credentials for AWS Provider|The security token included in the request is (?:invalid|expired)|SignatureDoesNotMatch: "
    - "unable to find network provided|could not find vSphere cluster at"
  examples:
    - "error fetching virtual machine: vm 'rhcos' not found"
    - "ServerFaultCode: Cannot complete login due to an incorrect user name or password."
    - "path 'lab' resolves to multiple networks"
    - "Pool images not found"
    - "Invalid datastore path '[ds1] lab'."
    - "Unable to find the datastore ds1"
    - "Unknown OS name 'rhel99'. See `osinfo-query os` for valid values."
    - "Error during SSO authentication access_denied"
    - "InvalidClientTokenId: The security token included in the request is invalid."
    - 'level=fatal msg=failed to generate asset "Platform Credentials Check": creating OpenStack session'
    - "error loading credentials for AWS Provider: EnvAccessKeyNotFound"
    - "failed to get vSphere network ID: unable to find network provided"
  counterexamples:
    - "vm 'rhcos' created"

- id: cluster-networks-wrong
  category: config
  action: stop
  weight: 76
  summary: The cluster's networks or virtual addresses do not fit each other or the hosts.
  fix: Correct machineNetwork, clusterNetwork, serviceNetwork and the VIPs, and install again from a new folder.
  match:
    - '(?:api|ingress) vips? <?\S+ does not belong to (?:machine-network-cidr|the Machine)'
    - "Address families of networks .* are not the same"
    - "Invalid Cluster Network prefix"
    - 'CIDRS? \S+ and \S+ overlap'
    - "(?:cluster|service) ?(?:network|IP|CIDR).* (?:overlaps|conflicts) with"
    - "illegal network configuration"
    - "virtual IPs are undefined and must be provided"
    - "The network type is not valid|is not supported by OpenShiftSDN"
    - "machineNetwork is not found in install-config"
    - "Host is not compatible with cluster platform"
    - "no subnets available|CIDR allocation failed; there are no remaining CIDRs"
  examples:
    - "Cluster validation: api vip 10.9.0.5 does not belong to machine-network-cidr 10.1.0.0/24"
    - "Address families of networks (ServiceNetworks, ClusterNetworks) are not the same."
    - "Invalid Cluster Network prefix: Host prefix, now 0, must be a positive integer."
    - "CIDRS 10.128.0.0/14 and 10.128.0.0/24 overlap"
    - "cluster network 10.128.0.0/14 overlaps with the machine network"
    - "illegal network configuration: node IP 10.128.0.5 conflicts with cluster subnet"
    - "API virtual IPs are undefined and must be provided."
    - "The network type is not valid; the valid network types are OpenShiftSDN or OVNKubernetes"
    - "machineNetwork is not found in install-config"
    - "Host is not compatible with cluster platform vsphere"
    - "CIDR allocation failed; there are no remaining CIDRs left to allocate in the accepted range"
  counterexamples:
    - "api vips 10.1.0.5 belongs to the Machine CIDR and is not in use."

- id: control-plane-hosts-missing
  category: config
  action: unclear
  weight: 46
  summary: The agent installer has not got as many control plane hosts as it needs. Every install says so at first.
  fix: See that every host has booted the agent ISO, and that their roles fit the replicas in install-config.yaml.
  match:
    - 'must have exactly \d dedicated control plane'
  clearedBy:
    - "has the exact amount of dedicated control plane nodes|has a sufficient number of master candidates"
  examples:
    - "Clusters must have exactly 3 dedicated control plane nodes."
  counterexamples:
    - "The cluster has the exact amount of dedicated control plane nodes."

- id: manifest-invalid
  category: config
  action: stop
  weight: 72
  summary: A manifest added to the install cannot be read or applied.
  fix: Correct or remove the file that the quoted line names, under manifests/ or openshift/.
  match:
    - 'error (?:parsing|decoding|unmarshall?ing) .*(?:manifests|openshift)/\S+\.ya?ml'
    - '(?:unable|failed) to (?:load|decode|parse) (?:file |manifest )?"?\S*(?:manifests|openshift)/\S+\.ya?ml'
    - 'error running MCC\[BOOTSTRAP\]'
  examples:
    - "F0301 10:00:00.0 1 bootstrap.go:47] error running MCC[BOOTSTRAP]: error parsing 99-chrony.yaml"
    - "error parsing /assets/manifests/99-chrony.yaml: bad indentation"
    - "failed to load file cluster-manifests/nmstateconfig.yaml"
  counterexamples:
    - "Writing asset: /assets/manifests/a.yaml"
