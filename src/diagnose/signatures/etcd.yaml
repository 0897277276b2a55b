- id: etcd-data-damaged
  category: etcd
  action: restart
  weight: 78
  summary: etcd's data is damaged, full, or from another cluster.
  fix: Clear /var/lib/etcd on every member and install again, or restore a backup.
  match:
    - "cluster ID mismatch"
    - 'member \w+ has already been bootstrapped'
    - "mvcc: database space exceeded"
    - "wal: (?:crc mismatch|file not found|max entry size)|walpb: crc mismatch"
    - "member has been permanently removed from the cluster"
    - "(?:failed to find|recovering backend from) (?:database )?snapshot"
    - 'tocommit\(\d+\) is out of range'
    - "member count is unequal"
    - "error validating peerURLs"
    - "peerURLs? (?:already )?exists|Peer URLs already exists"
    - "etcdserver: (?:member not found|too many learner|re-configuration failed)"
    - "freepages: failed to get all reachable pages|failed to recover v3 backend from snapshot"
    - "cannot fetch cluster info from peer urls|error setting up initial cluster"
    - "etcdserver: (?:corrupt cluster|ID exists|can only promote a learner)|member has already been bootstrapped"
  examples:
    - "rafthttp: request cluster ID mismatch (got 1f want 2e)"
    - "member 8e9e has already been bootstrapped"
    - "etcdserver: mvcc: database space exceeded"
    - "walpb: crc mismatch"
    - "the member has been permanently removed from the cluster"
    - "failed to find database snapshot file (snap: snapshot file doesn't exist)"
    - "tocommit(90) is out of range [lastIndex(0)]. Was the raft log corrupted, truncated, or lost?"
    - "error validating peerURLs {ClusterID:1f}: member count is unequal"
    - "Error: etcdserver: Peer URLs already exists"
    - "etcdserver: re-configuration failed due to not enough started members"
    - "panic: freepages: failed to get all reachable pages"
    - "cannot fetch cluster info from peer urls"
    - "etcdserver: corrupt cluster"
  counterexamples:
    - "published local member to cluster"

- id: etcd-unhealthy
  category: etcd
  means: waiting
  action: unclear
  weight: 44
  summary: etcd has no quorum, or a member does not answer.
  fix: Read the log of each etcd member, and check that ports 2379 and 2380 are open between the control plane hosts.
  match:
    - "etcdserver: (?:no leader|request timed out|unhealthy cluster)"
    - "etcd cluster is (?:unavailable or misconfigured|not healthy)"
    - 'EtcdMembers(?:Degraded|Available): .*(?:unhealthy|not started|of \d members)'
    - "etcd cluster has quorum of"
    - 'Job for etcd(?:_container)?\.service failed'
    - "Unable to (?:re)?start service etcd"
    - 'etcd\.service: (?:Failed with result|main process exited)'
    - "Failed to start etcd"
    - "error (?:execution phase|syncing endpoints with) (?:check-)?etcd"
    - '\[ERROR ExternalEtcd'
    - "failed to check the health of member"
    - "Unable to create storage backend: .*etcd"
    - "EtcdEndpointsDegraded: |EtcdMembersAvailable: No quorum"
    - "timeout waiting for etcd cluster to be available|error creating local etcd static pod"
    - '\[-\]etcd(?:-readiness)? failed'
    - "rafthttp: failed to (?:find member|dial)"
    - "Un(?:started|healthy)EtcdMember found"
    - "no etcd members are present"
    - 'error #\d: (?:dial tcp \S+:2379|client: endpoint \S+:2379)'
  tasks:
    - "[Ww]ait for etcd|etcd cluster is healthy|Verify cluster is healthy"
  examples:
    - "Error: etcdserver: no leader"
    - "[-]etcd failed: reason withheld"
    - "client: etcd cluster is unavailable or misconfigured"
    - "EtcdMembersDegraded: 2 of 3 members are available, m2 is unhealthy"
    - "etcd cluster has quorum of 2 and 2 healthy members which is not fault tolerant"
    - "Job for etcd.service failed because a timeout was exceeded."
    - "Unable to start service etcd: see its journal"
    - "systemd[1]: etcd.service: Failed with result 'exit-code'."
    - "Failed to start Etcd Server."
    - "error execution phase check-etcd: etcd cluster is not healthy"
    - '[ERROR ExternalEtcdVersion]: Get "https://10.0.0.5:2379/version": EOF'
    - "failed to check the health of member 8e9e on https://10.0.0.5:2379"
    - "EtcdEndpointsDegraded: no etcd members are present"
    - "error creating local etcd static pod manifest file: timeout waiting for etcd cluster to be available"
    - "rafthttp: failed to dial 8e9e on stream Message"
    - "UnhealthyEtcdMember found: m2"
    - "error #0: client: endpoint https://10.0.0.5:2379 exceeded header timeout"
    - "Unable to create storage backend: config (&{etcd3 /registry}), err (context deadline exceeded)"
  counterexamples:
    - "etcd cluster is healthy"

- id: etcd-struggling
  category: etcd
  means: waiting
  action: unclear
  weight: 33
  summary: etcd is slow, or its members cannot reach each other.
  fix: Check the disks' latency, and that port 2380 is open between the control plane hosts.
  match:
    - "etcdserver: (?:too many requests|server stopped)"
    - 'apply (?:request|entries) took too long|request .* took too long \('
    - 'health check for peer \w+ could not connect|prober detected unhealthy status'
    - "(?:publish error|failed to publish local member)"
  examples:
    - "Error from server: etcdserver: too many requests"
    - "Error: apply request took too long"
    - "Error: health check for peer 8e9e could not connect"
    - "etcdserver: publish error: no answer"
  counterexamples:
    - "etcdserver: published"

- id: etcd-leader-changed
  category: etcd
  action: repeat
  weight: 36
  summary: etcd chose a new leader while a request was under way.
  fix: Try again. If it keeps happening, check the members' disks and network.
  match:
    - "etcdserver: leader changed"
  examples:
    - "Error from server: etcdserver: leader changed"
  counterexamples:
    - "elected leader 8e9e at term 2"
