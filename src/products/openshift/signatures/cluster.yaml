- id: no-workers
  category: scheduling
  action: stop
  weight: 56
  summary: No worker has joined, so the routers have nowhere to run.
  fix: >-
    Boot the workers and approve their certificate requests (`oc get csr`), or set compute replicas to 0 so that masters
    are schedulable.
  match:
    - "Got 0 worker nodes"
    - "PodsScheduled=False"
    - "Make sure you have sufficient worker nodes"
    - 'waiting for minimum number of running replicas|minimum worker replica count \S+ not yet met'
  clearedBy:
    - "Bootstrap failed to complete"
  examples:
    - "ReadyIngressNodesAvailable: Authentication requires functional ingress. Got 0 worker nodes, 3 master nodes"
    - "One or more other status conditions indicate a degraded state: PodsScheduled=False"
    - "Make sure you have sufficient worker nodes."
    - "Failed when progressing towards operator: minimum worker replica count (2) not yet met"
  counterexamples:
    - "Got 2 worker nodes, 3 master nodes"

- id: registry-storage-missing
  category: config
  action: stop
  weight: 62
  summary: The cluster's image registry has no storage.
  fix: Set spec.storage in configs.imageregistry.operator.openshift.io/cluster, or set its managementState to Removed.
  match:
    - "storage backend not configured"
    - "StorageNotConfigured"
  examples:
    - "Unable to apply resources: storage backend not configured"
    - "Cluster operator image-registry Degraded is True with StorageNotConfigured"
  counterexamples:
    - "storage backend configured"

- id: machine-config-mismatch
  category: operator
  action: stop
  weight: 60
  summary: The machine config operator finds nodes that differ from their configuration.
  fix: >-
    Read `oc get mcp` and the machine-config-daemon's log on the node. During an install, check that nothing changed
    between bootstrap and cluster.
  match:
    - '"rendered-(?:master|worker)-\S+ not found'
    - "unexpected on-disk state validating against"
    - "content mismatch for file"
    - 'pool \w+ has not progressed to latest configuration'
    - "Marking Degraded due to"
    - 'error pool \w+ is not ready.*degraded: true'
  examples:
    - 'Node m0 is reporting: "unexpected on-disk state validating against rendered-master-1"'
    - 'machineconfig.machineconfiguration.openshift.io "rendered-master-1" not found'
    - 'content mismatch for file "/etc/crio/crio.conf.d/00-default"'
    - "pool master has not progressed to latest configuration: controller version mismatch"
    - "Marking Degraded due to: exit status 1"
    - "error pool master is not ready, retrying. Status: (pool degraded: true total: 3, ready 0)"
  counterexamples:
    - "Validated on-disk state"

- id: machine-config-degraded
  category: operator
  means: waiting
  action: unclear
  weight: 46
  summary: The machine config daemon could not apply its configuration on a node.
  fix: Read the machine-config-daemon pod's log on the node that `oc describe mcp` names.
  match:
    - "nodes? (?:are|is) reporting degraded status on sync"
    - 'Node \S+ is reporting: "'
    - "failed to update OS to "
  examples:
    - "Reason: 1 nodes are reporting degraded status on sync"
    - 'Node w0 is reporting: "failed to drain node"'
    - "failed to update OS to r.test/os@sha256:ab"
  counterexamples:
    - "All nodes are updated with rendered-master-1"

- id: operator-not-ready
  category: operator
  means: waiting
  action: unclear
  weight: 31
  summary: A cluster operator did not become available.
  fix: Run `oc describe clusteroperator NAME` for the operator in the quoted line, and read the logs of its pods.
  match:
    - 'Cluster operator \S+ (?:is (?:degraded|not available|still updating|reporting a failure)|has not yet reported success)'
    - 'Cluster operator \S+ Degraded is True'
    - "These cluster operators were not stable"
    - 'Could not update \w+ "\S+" \(\d+ of \d+\)'
    - '(?:^|")[a-z-]+ (?:4\.\S+ )?(?:False (?:True|False|Unknown) True|True (?:True|False) True) \d'
    - '\wController(?:Sync)?Degraded: \w'
    - 'Cluster operator \S+ Available is False'
    - "Cluster operators [a-z, -]+ are (?:degraded|not available)"
  unless:
    - "Still waiting for the cluster"
    - "Kubelet stopped posting node status"
  clearedBy:
    - "Bootstrap failed to complete"
  examples:
    - "level=fatal msg=failed to initialize the cluster: Cluster operator monitoring is not available"
    - "level=error msg=Cluster operator ingress Degraded is True with IngressDegraded"
    - "level=error msg=Cluster operator console Available is False with RouteHealth_FailedGet"
    - "level=error msg=These cluster operators were not stable: [console]"
    - 'level=fatal msg=failed to initialize the cluster: Could not update deployment "openshift-console/downloads" (500 of 800)'
    - "authentication 4.19.3 True False True 49m"
    - "OAuthServerRouteEndpointAccessibleControllerDegraded: route not admitted"
    - "level=error msg=failed to initialize the cluster: Cluster operators console, ingress are not available"
  counterexamples:
    - "Cluster operator monitoring Degraded is False"

- id: network-operator-down
  category: operator
  means: waiting
  layer: network-operator
  action: unclear
  weight: 58
  summary: >-
    The cluster network has not started, so no node is ready, and DNS, etcd and the other operators wait for it.
  fix: >-
    Read `oc describe clusteroperator network`, and the logs of the pods in openshift-ovn-kubernetes or openshift-sdn.
  match:
    - "Cluster operator network (?:Available is False|Degraded is True|is (?:degraded|not available))"
  unless:
    - "Still waiting for the cluster"
  examples:
    - "level=error msg=Cluster operator network Available is False with Startup: The network is starting up"
  counterexamples:
    - "level=info msg=Cluster operator network ManagementStateDegraded is False with :"

- id: cluster-dns-down
  category: operator
  means: waiting
  layer: cluster-dns
  action: unclear
  weight: 38
  summary: The cluster's own DNS service does not answer its pods.
  fix: >-
    Look at `oc -n openshift-dns get pods -o wide`. If those pods do not start, the network plugin on their nodes
    decides.
  match:
    - 'lookup \S+ on (?:172\.30\.0\.10|10\.96\.0\.10|10\.43\.0\.10|10\.233\.0\.3|\[fd02::a\]):53: (?:read|dial|write) '
    - "Cluster operator dns (?:Available is False|Degraded is True)"
  clearedBy:
    - "Bootstrap failed to complete"
  examples:
    - "dial tcp: lookup a.b.svc on 172.30.0.10:53: read udp 10.128.0.4:4000->172.30.0.10:53: read: connection refused"
    - "level=error msg=Cluster operator dns Degraded is True with DNSDegraded: DNS default is degraded"
  counterexamples:
    - "lookup quay.io on 10.0.0.2:53: read udp 10.0.0.5:4000->10.0.0.2:53: i/o timeout"
