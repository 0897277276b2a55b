- id: ignition-invalid
  category: ignition
  action: stop
  weight: 82
  watch: lasting
  summary: Ignition cannot use its config.
  fix: >-
    Check the file with `ignition-validate`. Its spec version must fit the boot image, and its URL must give the file
    itself.
  match:
    - "unsupported config version"
    - "config is not valid"
    - "failed to (?:fetch|acquire|parse) config"
    - "(?:parsing|parse) Ignition config (?:failed|spec)"
    - "invalid config version"
    - 'not a config \('
    - 'error at (?:line \d+,? col|\$\.)'
    - "hash verification failed"
    - "Ignition failed: (?!.*(?:disk|partition|device))"
    - "refusing to fetch Ignition config"
    - "(?:downloading|reading|opening) (?:source )?Ignition config"
    - "duplicate entry defined"
    - 'invalid character .*(?:\.ign\b|ignition)|(?:\.ign\b|ignition).*invalid character'
    - "no filesystem specified"
    - "Failed to parse Ignition"
    - "error creating (?:file|link|directory) .*A file exists there already and overwrite is false"
    - "No translator exists for variant"
    - 'ignition\[\d+\]: .*failed to create (?:users|files|units)'
    - 'CRITICAL : files: .*\[failed\] '
  clearedBy:
    - "files: files passed"
  unless:
    - "resource requires networking"
  examples:
    - "ignition[812]: failed to fetch config: unsupported config version"
    - "ignition[812]: config is not valid"
    - "failed to parse Ignition config: parsing Ignition config failed: unknown version"
    - "ignition[812]: invalid config version (couldn't parse)"
    - "ignition[812]: not a config (empty)"
    - "error at $.storage.files.0.path, line 9 col 13: path not absolute"
    - "ignition[812]: hash verification failed (calculated 1a but expected 2b)"
    - "Ignition failed: failed to create files"
    - "Error: refusing to fetch Ignition config over HTTP without --ignition-hash or --insecure-ignition"
    - "Error: downloading source Ignition config http://10.0.0.1/worker.ign"
    - "duplicate entry defined"
    - "worker.ign: invalid character '<' looking for beginning of value"
    - "error: no filesystem specified"
    - "Error: No translator exists for variant openshift with version 9.9.0"
    - "ignition[812]: files: createFilesystemsFiles: failed to create files: error"
    - 'error creating file "/sysroot/etc/a": A file exists there already and overwrite is false'
    - 'ignition[700]: CRITICAL : files: createFilesystemsFiles: createFiles: op(1): [failed] writing file "/etc/motd": No such user "lab"'
  counterexamples:
    - 'ignition[812]: fetched base config from "system"'
    - "ignition[873]: failed to fetch config: resource requires networking"

- id: ignition-not-served
  category: ignition
  action: stop
  weight: 56
  summary: A host cannot get its Ignition config.
  fix: >-
    Fetch the URL in the quoted line from the hosts' network. Check the web server, the file's mode, and the kernel
    arguments.
  match:
    - "GET result: (?:Not Found|Forbidden|Unauthorized)"
    - 'GET error: Get "?https?://\S+\.ign\b'
    - "has failed to download the ignition file"
    - "Failed to start (?:Ignition|CoreOS Ignition)"
    - 'ignition-(?:fetch|files|disks)\S*\.service: (?:Failed|Main process exited)'
    - "Ignition has failed"
  clearedBy:
    - "GET result: OK"
  examples:
    - "ignition[700]: GET result: Not Found"
    - 'GET error: Get "http://10.0.0.1:8080/worker.ign": EOF'
    - "This host has failed to download the ignition file from https://api-int.a.test:22623/config/worker"
    - "Failed to start Ignition (fetch)."
    - "systemd[1]: ignition-fetch.service: Failed with result 'exit-code'."
    - "Ignition has failed. Please ensure your config is valid."
  counterexamples:
    - "ignition[700]: GET result: OK"

- id: machine-config-server-unreachable
  category: load-balancer
  action: stop
  weight: 56
  summary: Hosts cannot reach the machine config server on port 22623.
  fix: >-
    Check that the load balancer for api-int forwards 22623 to the bootstrap and control plane hosts, and that bootkube
    runs on the bootstrap host.
  match:
    - ':22623/config/\w+"?: (?:EOF|dial tcp \S+ (?:connect: (?:connection refused|no route)|i/o timeout)|read tcp|net/http)'
  clearedBy:
    - "GET result: |GET error: .*x509: "
  examples:
    - 'GET error: Get "https://api-int.a.test:22623/config/master": dial tcp 10.1.0.5:22623: connect: connection refused'
  counterexamples:
    - "GET https://api-int.a.test:22623/config/master: attempt #1"

- id: ingress-not-forwarded
  category: load-balancer
  action: stop
  weight: 47
  summary: The cluster's routes cannot be reached through the *.apps address.
  fix: >-
    Check that the routers run (`oc -n openshift-ingress get pods -o wide`), and that the load balancer forwards 80 and
    443 to their hosts.
  match:
    - '\.apps\.\S+: (?:EOF|dial tcp \S+:443: (?:connect: (?:connection refused|no route)|i/o timeout)|read tcp.*connection reset)'
    - '\.apps\.[^ ]+: (?:context deadline exceeded|net/http: (?:request canceled|TLS handshake timeout))'
    - "The LoadBalancer service is pending"
  clearedBy:
    - "Bootstrap failed to complete"
  examples:
    - 'RouteHealthAvailable: failed to GET route: Get "https://console.apps.a.test": dial tcp 10.1.0.6:443: connect: connection refused'
    - 'Get "https://oauth-openshift.apps.a.test/healthz": context deadline exceeded'
    - "LoadBalancerReady=False (LoadBalancerPending: The LoadBalancer service is pending)"
  counterexamples:
    - "route console.apps.a.test admitted"

- id: live-image-not-fetched
  category: config
  action: stop
  weight: 62
  summary: The boot image's root file system or disk image could not be fetched or verified.
  fix: Check coreos.live.rootfs_url and coreos.inst.image_url. Kernel, initramfs and rootfs must be of the same build.
  match:
    - "--insecure not specified and signature not found"
    - "No rootfs image found"
    - "cannot perform offline install"
    - "Couldn't fetch, verify, and unpack"
    - "VFS: (?:Cannot open root device|Unable to mount root fs)"
  examples:
    - "coreos-livepxe-rootfs[800]: Couldn't fetch, verify, and unpack image specified by coreos.live.rootfs_url="
    - "Error: --insecure not specified and signature not found"
    - "coreos-livepxe-rootfs[800]: No rootfs image found. Modify your PXE configuration to add the rootfs"
    - "Error: cannot perform offline install; metadata missing"
    - "Kernel panic - not syncing: VFS: Unable to mount root fs on unknown-block(0,0)"
  counterexamples:
    - "Fetching rootfs image from http://10.0.0.1/rootfs.img..."

- id: disk-layout-failed
  category: disk
  action: stop
  weight: 68
  summary: The system could not be written to the disk, or the disk could not be partitioned.
  fix: >-
    Check that the install disk is the one meant, is large enough and is healthy, and check the storage section of the
    Ignition config.
  match:
    - "Ignition failed: .*(?:disk|partition|device)"
    - "create partitions failed"
    - 'Writing image to (?:device|disk) \S+ failed'
    - 'Installing (?:GRUB2 )?boot ?loader (?:to device \S+ )?failed'
    - '(?:source|image) has sector size \d+ but destination'
    - 'couldn''t find (?:any partitions on|\w+ device for)'
    - "corrupted partition entry array|Invalid partition data|GPT (?:header|table) is corrupt"
    - "(?:saving|restoring) partitions (?:from|to) /dev"
    - 'found multiple devices on \S+ with label'
  examples:
    - "Ignition failed: create partitions failed: partition 5 didn't match"
    - "Writing image to device /dev/sda failed with exit code 1."
    - "Installing GRUB2 boot loader to device /dev/sda failed with exit code 1."
    - "Error: source has sector size 512 but destination has sector size 4096"
    - "Error: couldn't find boot device for /dev/sda"
    - "Invalid partition data!"
    - "Error: saving partitions from /dev/sda"
    - 'Error: found multiple devices on /dev/sda with label "boot"'
  counterexamples:
    - "Install complete."

- id: wrong-boot-order
  category: bmc
  action: stop
  weight: 78
  summary: A host booted the installation image again instead of its disk.
  fix: Eject the virtual media or put the disk first in the boot order, and restart that host.
  match:
    - "Expected the host to boot from disk, but it booted the installation image"
    - "Cluster has hosts (?:requiring user input|pending user action)"
    - "timed out while pending user action"
    - "Host failed to boot from the installation disk"
  clearedBy:
    - "reached installation stage (?:Configuring|Joined|Done)|Cluster installation in progress"
  examples:
    - "level=info msg=Cluster has hosts requiring user input"
    - "Expected the host to boot from disk, but it booted the installation image - please reboot and fix boot order"
    - "Host failed to boot from the installation disk"
    - "Host failed to install due to timeout: timed out while pending user action"
  counterexamples:
    - "Cluster is ready for install"

- id: host-never-called-back
  category: network
  action: unclear
  weight: 54
  summary: A host was powered on, but its provisioning agent never called back.
  fix: >-
    Watch its console while it boots. Check the boot MAC, the boot mode, DHCP, and its route to the provisioning
    address.
  match:
    - "timeout reached while inspecting the node"
    - "Timeout reached while (?:waiting for callback|cleaning the node)"
    - "Failed to connect to the agent running on node"
    - "check if the ramdisk responsible for the cleaning is running"
    - "Failed to inspect hardware.*(?:timeout|timed out)"
    - "Agent driver requires agent_url"
    - 'PXE-E\d\d|TFTP (?:open timeout|error)|Could not (?:boot image|chain)|No more network devices'
  examples:
    - "could not inspect: could not inspect node, node is currently 'inspect failed', last error was 'timeout reached while inspecting the node'"
    - "Timeout reached while waiting for callback for node 1a"
    - "Failed to connect to the agent running on node 1a for invoking command clean.get_clean_steps."
    - "Please check if the ramdisk responsible for the cleaning is running on the node."
    - "Failed to inspect hardware. Reason: timeout"
    - "Agent driver requires agent_url in driver_internal_info"
    - "PXE-E11: ARP timeout"
  counterexamples:
    - "Inspection finished"

- id: first-boot-unfinished
  category: unknown
  means: waiting
  layer: host
  action: unclear
  weight: 14
  summary: A node is still updating its system in its first boot, so its kubelet has not started.
  fix: >-
    Check how fast the node pulls from the release's registry. `journalctl -u machine-config-daemon-firstboot` on it shows how far it is.
  match:
    - 'Starting (?:machine-config-daemon-firstboot\.service - )?Machine Config Daemon Firstboot'
  needs:
    - "Switching root"
  examples:
    - "systemd[1]: Switching root.\nsystemd[1]: Starting Machine Config Daemon Firstboot..."
  counterexamples:
    - "systemd[1]: Started Machine Config Daemon Pull."

- id: boot-server-unreachable
  category: network
  action: unclear
  weight: 58
  summary: A server that the hosts boot from, or Ironic on the bootstrap machine, does not answer.
  fix: Check that the service runs, and that its address can be reached on the provisioning network.
  match:
    - "could not contact (?:Ironic|Inspector) API"
    - "Couldn't establish connectivity with the server specified by"
    - 'coreos-(?:livepxe-rootfs|installer)\S*\[\d+\]: .*(?:curl: \((?:7|28)\)|tcp connect error)'
  examples:
    - "coreos-livepxe-rootfs[811]: curl: (7) Failed to connect to 10.4.0.2 port 8080: Connection refused"
    - "Error: could not contact Ironic API: timeout reached"
    - "coreos-livepxe-rootfs[811]: Couldn't establish connectivity with the server specified by:"
  counterexamples:
    - "coreos-livepxe-rootfs[811]: Fetching rootfs image from http://10.4.0.2:8080/rootfs.img"

- id: ingress-canary-failing
  category: load-balancer
  means: waiting
  action: unclear
  weight: 31
  summary: The ingress operator's test requests do not come back through the *.apps address.
  fix: Check that *.apps points at the load balancer, and that it forwards ports 80 and 443 to the routers' nodes.
  match:
    - "Canary route checks for the default ingress controller are failing"
  clearedBy:
    - "Bootstrap failed to complete"
  examples:
    - "Canary route checks for the default ingress controller are failing"
  counterexamples:
    - "Canary route checks for the default ingress controller are successful"
