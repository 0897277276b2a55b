- id: port-in-use
  category: stale-state
  action: restart
  weight: 68
  summary: A port is still held, most likely by a service of an earlier deployment.
  fix: Find the holder with `ss -ltnp`, stop it or run the cleanup, then try again.
  match:
    - "address already in use"
    - "EADDRINUSE"
    - 'Port \d+ is (?:already )?in use'
    - "port is already allocated"
    - 'NodePort \d+ is already allocated'
    - '\[Errno 98\]'
    - '"server": "(?:Apache|nginx|lighttpd)[^"]*", "status": 404, "url": "https?://(?:localhost|127\.0\.0\.1)\S*/healthz'
  examples:
    - "OSError: [Errno 98] Address already in use"
    - "listen EADDRINUSE: address already in use 127.0.0.1:41873"
  counterexamples:
    - "Listening on address 127.0.0.1"

- id: earlier-cluster-on-host
  category: stale-state
  action: restart
  weight: 80
  summary: The host still holds an earlier cluster's files.
  fix: Reset the host (`kubeadm reset`, or the product's uninstall playbook), then install again.
  match:
    - '\[ERROR (?:FileAvailable|DirAvailable)-'
    - '/etc/kubernetes/\S+ already exists'
    - "/var/lib/etcd is not empty"
    - 'a Node with name \S+ and status "Ready" already exists'
    - "already has an IP address different from"
    - 'kubeconfig file \S+ exists already but has got the wrong'
    - "newer than datastore and could cause a cluster outage"
    - "bootstrap data already found and encrypted with different token"
    - "Node password rejected, duplicate hostname"
    - "this node is a member of another cluster|node is already part of a"
    - 'already (?:been )?(?:bootstrapped|initialized|configured)\. (?:Please|Re-?install|Reset)'
    - "/etc/kubernetes/manifests is not empty|/var/lib/kubelet is not empty"
  examples:
    - "[ERROR DirAvailable--var-lib-etcd]: /var/lib/etcd is not empty"
  counterexamples:
    - "Creating /var/lib/etcd"

- id: disk-holds-old-data
  category: stale-state
  action: restart
  weight: 78
  summary: A disk still holds an earlier system's partitions, volumes or labels.
  fix: Wipe that host's disks (a `wipe` step in the plan's cleanup), then install again.
  match:
    - "found busy partitions"
    - "checking for exclusive access to /dev"
    - "couldn't reread partition table"
    - "(?:Expected one filesystem|Expected 1 device|multiple (?:filesystems|devices|partitions)).* (?:with label|labell?ed) '?(?:boot|root)"
    - 'System has \d+ devices with a filesystem labeled'
    - 'Can''t open /dev/\S+ exclusively'
    - "appears to contain an existing (?:filesystem|partition table)"
    - "signature detected on /dev/"
    - 'Found \w+ signature on /dev/'
    - "Can't initialize physical volume .* without -ff"
    - "is already in volume group"
    - '(?:volume group called \S+|Logical Volume "?\S+) already exists'
    - 'Device /dev/\S+ is already (?:partitioned|used)'
    - '/dev/\S+ is apparently in use by the system'
    - "wipefs: error: .*Device or resource busy"
    - "belonging to a different ceph cluster"
    - 'Cannot use /dev/\S+ device (?:is partitioned|has a signature)'
    - '(?:open|opening|writing to|wiping) "?/dev/\S+.*Device or resource busy'
    - "Unable to inform the kernel of the change|Re-reading the partition table failed"
    - 'WARNING: Not using device /dev/\S+ for PV|Found duplicate PV'
    - "Found (?:old|existing) (?:LVM|RAID|ceph) "
    - "BLKRRPART: Device or resource busy"
    - 'Cannot get exclusive access to /dev/|Disk /dev/\S+ is in use'
    - 'already (?:contains|has) an? (?:\S+ )?(?:file ?system|partition table|LVM)|has (?:existing )?partitions.*(?:wipe|force)|Has (?:GPT headers|BlueStore device label|a FileSystem)'
  examples:
    - "Error: checking for exclusive access to /dev/sda"
  counterexamples:
    - "Wiping /dev/sda"

- id: leftover-object
  category: stale-state
  action: restart
  weight: 58
  summary: Something that this run wants to create is left from an earlier one.
  fix: Remove what the quoted line names, or run the cleanup, then try again.
  match:
    - '(?:domain|network|pool|storage volume|volume|container|bridge) ''?\S+ (?:already exists|exists already)'
    - 'container name "?\S+ is already in use'
    - "Network is already in use by interface"
    - 'Error from server \(AlreadyExists\)'
    - "cannot re-use a name that is still in use"
    - "already exists and is not an empty directory"
    - 'another operation \(install/upgrade/rollback\) is in progress'
    - "Storage source conflict with pool"
    - 'name ''?"?\S+ (?:is )?(?:already )?in use'
    - ": (?:container|pod|volume|network) already exists"
    - "is already in use by (?:container|interface|another)"
    - '\b(?:VM|virtual machine|Cluster|cluster dir\w*|Directory|Plan) \S+ already (?:exists|there)'
    - "Please remove existing directory"
    - "resource that already exists|exists and cannot be imported into the current release"
    - "Local modifications exist in"
    - 'Refusing to overwrite|refusing to convert from \w+ to symlink|the directory \S+ is not empty, refusing'
    - "Cannot (?:delete|remove|undefine).*(?:still (?:active|in use)|snapshots|nvram)"
    - 'Disk \S+ is already in use by other guests'
    - 'MAC address ''?\S+ is in use'
    - "there is an existing dhcp host entry|already at least one DNS HOST record"
    - 'A port with MAC address \S+ already exists|A node with name \S+ already exists'
    - 'is already bound to (?:another|a) cluster|Cluster with name \S+ (?:is )?already'
    - 'port \S+ is already attached to|Bridge \S+ already exists'
    - "Application-(?:apply|upload|update) rejected: .*already"
    - 'already has a value \(.*--overwrite is false'
    - 'The name \S+ already exists|is already (?:defined|registered) with uuid'
    - 'Hosts? .* already (?:registered|installed|part of)\b'
    - 'Requested operation is not valid: (?:domain|network|storage pool \S+) is already (?:running|active)'
    - "HTTP Error 304: Not Modified"
    - "cannot be removed without removing the pod|has dependent containers which must be removed"
    - "has no deployed releases"
    - "is being terminated|stuck in Terminating"
  examples:
    - "libvirt: operation failed: domain 'lab-bootstrap' already exists with uuid 1f"
  counterexamples:
    - "domain 'lab-bootstrap' defined"

- id: already-exists
  category: stale-state
  action: restart
  weight: 22
  summary: Something is already there, perhaps from an earlier run.
  fix: Remove what the quoted line names, or run the cleanup, then try again.
  match:
    - "already exists"
    - "File exists"
    - "Device or resource busy"
    - "is already (?:running|mounted|active|registered)"
    - '(?:previous|earlier|existing|prior) (?:install|deploy|cluster)|\bleftover|\bstale\b'
    - "already (?:installed|deployed|in use|defined|present|initiali[sz]ed|joined|created|provisioned|allocated|attached|assigned)"
    - "is not empty"
  unless:
    - "Specifying a name that|Skipped|as it already exists"
    - "Found left-over process|Stale file handle"
  examples:
    - 'fatal: [n1]: FAILED! => {"stderr": "mkdir: cannot create directory ''/srv/app'': File exists"}'
  counterexamples:
    - "Created /srv/app"
