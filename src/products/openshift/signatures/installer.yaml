- id: install-assets-expired
  category: stale-state
  lendsTo: later-commands
  action: restart
  weight: 86
  watch: lasting
  summary: >-
    The install's certificates have expired: its Ignition files or folder are more than a day old.
  fix: >-
    Delete the whole install folder, hidden files included, make new Ignition files, and boot the hosts within 24 hours.
    If they are new, check the clocks.
  match:
    - 'Ignition-Config.*certificates? (?:\S+ )?expired'
    - 'Bootstrap Ignition-Config Certificate \S+ expired'
    - "regenerate ignition configuration files in a new directory"
    - 'current time \S+ is after'
  unless:
    - '/v[12]/|kubeadm|/etc/kubernetes/pki|https://(?!api|localhost|127\.|\d|\[|etcd)[^/ ]+/'
  clearedBy:
    - 'API v\S+ up'
  examples:
    - 'GET error: Get "https://api-int.a.test:22623/config/master": x509: certificate has expired or is not yet valid: current time 2025-03-03T00:00:00Z is after 2025-03-02T10:00:00Z'
    - "level=warning msg=Bootstrap Ignition-Config: 13 certificates expired. Installation attempts with the created Ignition-Configs will possibly fail."
    - "level=warning msg=Bootstrap Ignition-Config Certificate kubelet-signer.crt expired at 2025-03-02T10:00:00Z."
    - "level=warning msg=Please regenerate ignition configuration files in a new directory."
  counterexamples:
    - 'Get "https://mirror.test/v2/": x509: certificate has expired or is not yet valid: current time 2025-03-03T00:00:00Z is after 2025-03-02T10:00:00Z'

- id: other-cluster-answers
  category: stale-state
  action: restart
  weight: 72
  summary: >-
    The API or the Ignition server has another install's certificates: an earlier cluster still answers, or files of two
    installs are mixed.
  fix: >-
    Power off or wipe the earlier cluster's hosts. Make all Ignition files anew in an empty folder, and boot every host
    from those.
  match:
    - "(?:Kubernetes API|Bootstrap failed to complete|:22623/config).*certificate signed by unknown authority"
    - "waiting for (?:the )?Kubernetes API: (?:Unauthorized|the server has asked for the client to provide credentials)"
    - 'verification error" while trying to verify candidate authority certificate "(?:kube-|root-ca|kubernetes)'
  clearedBy:
    - 'API v\S+ up'
    - 'Still waiting for the Kubernetes API: .*(?:dial tcp [\d[]|: EOF)'
  examples:
    - 'Bootstrap failed to complete: Get "https://api.a.test:6443/version": x509: certificate signed by unknown authority'
    - 'x509: certificate signed by unknown authority (possibly because of "crypto/rsa: verification error" while trying to verify candidate authority certificate "kube-apiserver-lb-signer")'
    - "level=debug msg=Still waiting for the Kubernetes API: the server has asked for the client to provide credentials"
  counterexamples:
    - 'Get "https://mirror.test/v2/": x509: certificate signed by unknown authority'

- id: install-folder-used
  category: stale-state
  action: restart
  weight: 78
  summary: The install folder was used before.
  fix: Start from an empty folder. `rm -rf DIR/*` leaves the hidden state file behind.
  match:
    - "failed to unmarshal state file"
    - 'terraform\.\S*tfstate"? already exis'
    - "may already be a running cluster"
    - "state snapshot was created by Terraform"
  examples:
    - 'failed to load state file: failed to unmarshal state file ".openshift_install_state.json"'
    - '"terraform.tfstate" already exists. There may already be a running cluster'
    - "Error: state snapshot was created by Terraform v1.3.7, which is newer than current v1.0.11"
  counterexamples:
    - "Loading state file"

- id: vip-in-use
  category: stale-state
  action: restart
  weight: 78
  summary: A virtual address is already in use, most likely by the earlier cluster.
  fix: Power off the earlier cluster's hosts, or choose free addresses.
  match:
    - 'vips? <?\S+ is already in use'
  clearedBy:
    - "belongs to the Machine CIDR and is not in use"
  examples:
    - "Cluster validation: api vips <10.1.0.5> is already in use in cidr 10.1.0.0/24"
  counterexamples:
    - "api vips 10.1.0.5 belongs to the Machine CIDR and is not in use."

- id: cluster-name-not-resolved
  category: dns
  action: stop
  weight: 74
  watch: lasting
  summary: One of the cluster's names (api, api-int or *.apps) does not resolve.
  fix: Add api, api-int and *.apps under the cluster's domain to the DNS server that the nodes and this machine use.
  match:
    - 'lookup (?:api|api-int|[\w-]+\.apps|etcd-\d)\.\S+(?: on \S+)?: (?:no such host|server misbehaving)'
    - "Couldn't resolve domain name"
    - 'lookup _etcd-server-ssl\._tcp'
    - "DNS wildcard configuration was detected"
  clearedBy:
    - 'API v\S+ up|Domain name resolution for the \S+ domain was successful|Successfully resolved API|GET result: OK'
    - 'GET result: |(?:GET error|Still waiting for the Kubernetes API): .*(?:dial tcp [\d[]|x509: |: EOF)'
  unless:
    - 'https://api\.[\w.-]+/'
  examples:
    - 'Get "https://api-int.a.test:22623/config/worker": dial tcp: lookup api-int.a.test on 10.0.0.2:53: no such host'
    - "Host m0 validation: Couldn't resolve domain name api-int.a.test on the host."
    - "lookup _etcd-server-ssl._tcp.a.test on 10.0.0.2:53: no such host"
    - "DNS wildcard configuration was detected for domain *.a.test"
  counterexamples:
    - "lookup quay.io on 10.0.0.2:53: no such host"
    - 'Get "https://api.store.example/v1": dial tcp: lookup api.store.example: no such host'

- id: base-domain-has-no-zone
  category: dns
  action: stop
  weight: 62
  summary: The cloud account has no public DNS zone for the cluster's base domain.
  fix: Create the zone, or correct baseDomain in install-config.yaml.
  match:
    - 'no public Route ?53 (?:hosted )?zones? found|no matching public DNS Zone found|could not find public zone|getting public zone for "'
  unless:
    - "AccessDenied|dial tcp|security token"
  examples:
    - "no matching public DNS Zone found"
  counterexamples:
    - "Creating the public zone"

- id: cluster-name-taken
  category: stale-state
  action: stop
  weight: 70
  summary: The cloud's DNS zone already has records for a cluster of this name.
  fix: Destroy the earlier cluster from its own folder, or choose another metadata.name.
  match:
    - "zone already has record sets for the domain of the cluster|might be in use by another cluster|Tried to create resource record set .* but it already exists"
  examples:
    - "record api.a.test. already exists in DNS Zone (p/z) and might be in use by another cluster, please remove it to continue"
  counterexamples:
    - "Creating the record sets of the cluster"

- id: platform-unreachable
  category: network
  action: unclear
  weight: 46
  summary: The installer gets no answer from the platform's API, or from the server of the boot image.
  fix: >-
    Try the address in the quoted line with curl from this machine. Check its route, firewall and proxy settings.
  match:
    - 'failed to (?:generate|load) asset ".*dial tcp \S+ (?:i/o timeout|connect: connection (?:refused|timed out))'
  unless:
    - ":6443|lookup "
  examples:
    - 'level=fatal msg=failed to load asset "Install Config": Post "https://vc.lab.test/sdk": dial tcp 10.0.0.9:443: i/o timeout'
  counterexamples:
    - "Still waiting for the Kubernetes API: dial tcp 10.0.0.5:6443: i/o timeout"

- id: installer-build-unsuitable
  category: tooling
  action: stop
  weight: 81
  summary: This openshift-install, or a program that it calls, cannot do what was asked.
  fix: >-
    Use the installer and oc of the release to be installed: `oc adm release extract --tools`. Static host networks also
    need nmstatectl.
  match:
    - "no destroyers registered for"
    - 'exec: "(?:nmstatectl|oc|mkisofs|xorriso)": executable file not found'
    - "use the FIPS-capable installer|enable FIPS mode on the host"
    - 'platform: Invalid value: "(?:libvirt|baremetal)": must specify one of the platforms'
    - 'failed to (?:generate asset "[^"]+": open data[/\\]|read embedded CoreOS stream metadata|unpack Terraform modules)'
    - "this binary was incorrectly generated"
    - "cannot unpack terraform: "
  examples:
    - 'exec: "nmstatectl": executable file not found in $PATH'
    - 'level=fatal msg=Failed while preparing to destroy cluster: no destroyers registered for "none"'
    - "target cluster is in FIPS mode, use the FIPS-capable installer binary for RHEL 9 on a host with FIPS enabled."
    - 'platform: Invalid value: "libvirt": must specify one of the platforms (aws, azure, none)'
    - "level=fatal msg=failed to read embedded CoreOS stream metadata"
    - "release image location is empty, this binary was incorrectly generated"
    - 'level=fatal msg=failed to generate asset "Cluster": cannot unpack terraform: open mirror/terraform: file does not exist'
  counterexamples:
    - "Using nmstatectl 2.2"

- id: agent-folder-used
  category: stale-state
  action: restart
  weight: 70
  summary: The folder still holds the state of an earlier image, so the installer makes no new one.
  fix: Start from an empty folder. `rm -rf DIR/*` leaves the hidden .openshift_install_state.json behind.
  match:
    - "cannot generate (?:ISO image|PXE assets) due to configuration errors"
  needs:
    - "Using Agent Installer (?:ISO|PXE Files) loaded from state file"
  examples:
    - "DEBUG Using Agent Installer ISO loaded from state file\nFATAL failed to write asset (Agent Installer ISO) to disk: cannot generate ISO image due to configuration errors"
  counterexamples:
    - "FATAL failed to write asset (Agent Installer ISO) to disk: cannot generate ISO image due to configuration errors"

- id: install-folder-wrong
  category: config
  action: stop
  weight: 76
  summary: >-
    The folder is not that of an install: it lacks the kubeconfig or the metadata.
  fix: Name the folder in which the Ignition files or the image were made, with --dir.
  match:
    - 'loading kubeconfig: \w+ \S*auth/kubeconfig: no such file'
    - 'Failed while preparing to destroy cluster: open \S*metadata\.json: no such file'
    - "No cluster installation directory found|no bootstrap gather bundles found in assets directory"
  examples:
    - "level=fatal msg=loading kubeconfig: stat lab/auth/kubeconfig: no such file or directory"
    - "level=fatal msg=Failed while preparing to destroy cluster: open lab/metadata.json: no such file or directory"
    - "level=fatal msg=No cluster installation directory found"
  counterexamples:
    - "level=info msg=Skipping VM console logs gather: open metadata.json: no such file or directory"

- id: gather-login-failed
  category: ssh
  action: stop
  weight: 70
  summary: >-
    `gather bootstrap` cannot log in to the bootstrap host.
  fix: >-
    Check that the host is up, and give the key of install-config.yaml's sshKey with --key. With an SSH agent, add it
    there.
  match:
    - '(?:level=fatal msg="?|^FATAL )failed to gather VM console and bootstrap logs'
  needs:
    - "Failed to gather bootstrap logs: failed to (?:create SSH client|connect to the bootstrap)"
  examples:
    - "level=info msg=Failed to gather bootstrap logs: failed to create SSH client: ssh: handshake failed\nlevel=fatal msg=failed to gather VM console and bootstrap logs"
  counterexamples:
    - "level=info msg=Failed to gather bootstrap logs: failed to create SSH client: ssh: handshake failed"

- id: boot-image-cannot-pivot
  category: tooling
  action: stop
  weight: 72
  summary: The boot image cannot switch to the release's operating system.
  fix: >-
    Boot from the image that `openshift-install coreos print-stream-json` names for this release, or from an earlier one
    that is known to work.
  match:
    - "Remounting /sysroot read-write: "
    - "Expected single docker ref, found"
  examples:
    - "bootstrap-pivot.sh[900]: error: Remounting /sysroot read-write: Read-only file system"
    - "node-image-pull.sh[900]: Expected single docker ref, found:"
  counterexamples:
    - "Remounting /sysroot"
