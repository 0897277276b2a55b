- id: api-conflict
  category: api-conflict
  action: repeat
  weight: 47
  summary: Two writers changed the same Kubernetes object at once.
  fix: Run the step again. If it is your own task, give it `retries` and `until`, or use `oc patch`.
  match:
    - "the object has been modified; please apply your changes"
    - 'Error from server \(Conflict\)'
    - "Operation cannot be fulfilled on"
    - 'Conflict \(HTTP 409\)|"reason": ?"Conflict"'
    - "Precondition failed: UID in precondition|the resourceVersion .* (?:is too old|does not match)"
    - 'Apply failed with \d+ conflicts?'
    - "object is being deleted: .*already exists"
    - "Status code was 409 and not(?!.*(?:redfish|already exists))"
    - "No API token found for service account"
  unless:
    - '(?:^|[ "=])[IWE]\d{4} \d\d:|Reconciler error|level=(?:info|debug|warn)'
  examples:
    - 'Error from server (Conflict): Operation cannot be fulfilled on configmaps "x": the object has been modified'
    - 'Failed to patch object: {"kind":"Status","status":"Failure","reason":"Conflict","code":409}'
    - "Error from server: Precondition failed: UID in precondition: 1a, UID in object meta: 2b"
    - 'error: Apply failed with 1 conflict: conflict with "operator": .spec.replicas'
    - 'Error from server: object is being deleted: namespaces "demo" already exists'
    - "Status code was 409 and not [200]: HTTP Error 409: Conflict"
    - 'Error from server (ServerTimeout): No API token found for service account "default"'
    - "the object has been modified; please apply your changes to the latest version and try again"
  counterexamples:
    - 'E0101 10:00:00.000000 1 sync.go:9] Operation cannot be fulfilled on pods "x": the object has been modified'

- id: csr-not-approved
  category: csr
  action: stop
  weight: 68
  summary: Nodes wait for their certificate requests to be approved.
  fix: >-
    List them with `oc get csr` and approve those of your nodes; each node sends two. In a plan, add an `approve-csrs`
    step.
  match:
    - 'csr-\w+ .* Pending\b'
    - "no serving certificate available for the kubelet"
    - "Timed out accepting certificate signing requests"
    - "certificate signing request .*(?:is not approved|was denied|not yet approved)"
    - 'CSR \S+ (?:not authorized|cannot be approved)'
    - "certificate request was not signed"
    - ':10250/\S+ remote error: tls: internal error'
    - "error dialing backend: remote error: tls: internal error"
    - "not find csr for nodes"
    - 'failed to find machine for node \S+ cannot approve'
    - "Failed while (?:requesting a signed|waiting for) certificate"
  tasks:
    - "Approve (?:node|bootstrap|the node).*(?:certificates|CSR|nodes?)|Approve.*CSR"
  unless:
    - "cannot create certificate signing request: .*(?:dial tcp|EOF|timeout)"
  examples:
    - "csr-4xk2p 9m kubernetes.io/kubelet-serving system:node:w0 <none> Pending"
    - "http: TLS handshake error from 10.0.0.5:4000: no serving certificate available for the kubelet"
    - "Timed out accepting certificate signing requests. Failing as requested."
    - "certificate signing request csr-4xk2p was denied"
    - "CSR csr-4xk2p not authorized: failed to find machine for node w0"
    - "certificate request was not signed: timed out waiting for the condition"
    - 'Get "https://10.0.0.7:10250/containerLogs/a/b/c": remote error: tls: internal error'
    - "Error from server: error dialing backend: remote error: tls: internal error"
    - "Could not find csr for nodes: w0"
    - "Failed while requesting a signed certificate from the control plane: cannot create certificate signing request"
    - "csr-4xk2p: failed to find machine for node w0, cannot approve"
  counterexamples:
    - "csr-4xk2p 9m kubernetes.io/kubelet-serving system:node:w0 <none> Approved,Issued"

- id: pods-not-schedulable
  category: scheduling
  action: stop
  weight: 52
  summary: No node matches a pod's selector, affinity or tolerations.
  fix: >-
    Check that the nodes it needs have joined and are labelled (`oc get nodes --show-labels`). Routers need workers, or
    schedulable masters.
  match:
    - '0/\d+ nodes are available'
    - "no nodes available to schedule pods"
    - "didn't match (?:Pod's )?node (?:selector|affinity)"
    - "No nodes are available that match all of the (?:following )?predicates"
    - "MatchNodeSelector"
    - "Some pods are not scheduled"
    - "No schedulable (?:masters|nodes) found"
    - "pods? .*cannot be scheduled"
    - "failed to fit in any node|fit failure (?:on node|summary)"
    - "violate the pod's disruption budget"
    - "didn't have free ports for the requested pod ports|PodFitsHostPorts|PodToleratesNodeTaints|NoVolumeZoneConflict"
    - 'is pending: Unschedulable|"?reason"?: "?Unschedulable'
  unless:
    - 'Insufficient (?:cpu|memory)|unbound|node\.kubernetes\.io/not-ready|didn''t (?:match|satisfy) (?:existing )?pods? (?:affinity/)?anti-affinity(?!.*(?:router|ingress))'
  clearedBy:
    - "Successfully assigned"
    - "Bootstrap failed to complete"
  examples:
    - "0/3 nodes are available: 3 node(s) had untolerated taint {node-role.kubernetes.io/master: }"
    - "Cannot evict pod as it would violate the pod's disruption budget."
    - "no nodes available to schedule pods"
    - "3 node(s) didn't match Pod's node affinity/selector"
    - "No nodes are available that match all of the predicates: MatchNodeSelector (3)."
    - 'Some pods are not scheduled: Pod "router-default-1" cannot be scheduled'
    - "No schedulable nodes found matching node selector for Web Console"
    - "pod (router-1) failed to fit in any node"
    - "1 node(s) didn't have free ports for the requested pod ports."
    - '"reason": "Unschedulable"'
  counterexamples:
    - "0/1 nodes are available: 1 node(s) had taint {node.kubernetes.io/not-ready: }"

- id: host-not-prepared
  category: config
  action: stop
  weight: 74
  summary: A host setting is not as Kubernetes needs it.
  fix: >-
    Change what the quoted line names (swap, a sysctl, a kernel module or SELinux) on that host, and make it last over a
    reboot.
  match:
    - "running with swap on is not supported"
    - '\[ERROR (?:Swap|FileContent-|SystemVerification|KubeletVersion|Hostname)'
    - "/proc/sys/net/bridge/bridge-nf-call-ip6?tables(?::| does not exist| contents)"
    - "SELinux is disabled on this host"
    - "NetworkManager must be installed and enabled"
    - "nf_conntrack_max: permission denied|invalid kernel flag: "
  tasks:
    - "Stop if (?:swap|cgroups|kernel version)"
  unless:
    - '\bWARNING\b'
  examples:
    - "[ERROR Swap]: running with swap on is not supported. Please disable swap"
    - "[ERROR FileContent--proc-sys-net-bridge-bridge-nf-call-iptables]: /proc/sys/net/bridge/bridge-nf-call-iptables does not exist"
    - "SELinux is disabled on this host."
    - "Currently, NetworkManager must be installed and enabled prior to installation."
    - "Failed to start ContainerManager invalid kernel flag: vm/overcommit_memory, expected value: 1, actual value: 0"
  counterexamples:
    - "Swap is off"

- id: component-setting-refused
  category: config
  action: stop
  weight: 62
  summary: A Kubernetes component or API refuses a setting.
  fix: Remove or correct the flag, field or API version in the quoted line. It may belong to another release.
  match:
    - "failed to parse kubelet flag"
    - "flag provided but not defined"
    - 'error (?:validating|parsing) "?\S+\.ya?ml'
    - "error converting YAML to JSON"
    - "error unmarshaling (?:JSON|configuration)"
    - "your configuration file uses an? (?:old|deprecated) API spec"
    - "this version of kubeadm only supports"
    - '(?:The|Error from server \(Invalid\):) .* is invalid: '
    - "invalid configuration(?! ?: no (?:configuration|server))"
    - "unable to add a new control plane instance"
    - "unrecognized feature gate"
    - "in body (?:must be of type|should match|is required|should be)"
    - '(?:spec|metadata)\.[\w.[\]]+: (?:Invalid|Required|Unsupported) value'
    - "RFC 1123 (?:subdomain|label) must consist|DNS-1123 (?:subdomain|label) must consist"
    - 'must be no more than \d+ characters'
    - "(?:kubelet|hyperkube|apiserver|controller-manager|scheduler|etcd|crio).*unknown flag: --"
    - "failed to (?:load|validate) kubelet (?:config file|configuration)(?!.*no such file)"
    - 'strict decoding error: |cannot unmarshal \w+ into Go (?:struct field|value of type)'
    - 'admission webhook "\S+ denied the request'
    - "can not mix '--config' with arguments"
    - '\b(?:podSubnet|serviceSubnet|controlPlaneEndpoint|advertiseAddress|certSANs|dnsDomain)\S*: Invalid value'
    - 'couldn''t unmarshal YAML|yaml: line \d+: '
    - "resourceVersion should not be set"
    - "error validating data: "
    - 'no kind "\w+" is registered for version'
    - 'the bootstrap token "\S+ was not of the form'
  unless:
    - "no configuration has been provided"
    - "is in use|already allocated"
    - 'level=warn|\bWARNING\b'
    - '(?:^| )W\d{4} \d\d:'
    - "in use by another cluster"
    - "failed to download openapi"
  examples:
    - "error: error converting YAML to JSON: yaml: line 4: did not find expected key"
    - "failed to parse kubelet flag: unknown flag: --network-plugin"
    - "flag provided but not defined: -peer-addr"
    - 'error: error validating "app.yaml": error validating data: unknown field "spce"'
    - "error unmarshaling JSON: while decoding JSON: json: cannot unmarshal string into Go struct field Spec.replicas of type int32"
    - 'your configuration file uses an old API spec: "kubeadm.k8s.io/v1beta1".'
    - "this version of kubeadm only supports deploying clusters with the control plane version >= 1.30.0."
    - 'The Service "web" is invalid: spec.ports: Required value'
    - "invalid configuration: kind and apiVersion is mandatory information that must be specified"
    - "unable to add a new control plane instance to a cluster that doesn't have a stable controlPlaneEndpoint address"
    - "unrecognized feature gate: Widgets"
    - 'spec.replicas in body must be of type integer: "string"'
    - "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters"
    - "metadata.name: must be no more than 63 characters"
    - "failed to load Kubelet config file /var/lib/kubelet/config.yaml, error failed to decode"
    - 'admission webhook "check.lab.test" denied the request: no'
    - "can not mix '--config' with arguments [pod-network-cidr]"
    - 'podSubnet: Invalid value: "10.244.0.0": couldn''t parse subnet'
    - "resourceVersion should not be set on objects to be created"
    - 'error: no kind "Widget" is registered for version "v1beta1"'
    - 'the bootstrap token "abc.def" was not of the form "\\A([a-z0-9]{6})"'
  counterexamples:
    - "Flag --network-plugin has been deprecated"
    - 'error: error validating "a.yaml": error validating data: failed to download openapi: Get "https://api.lab.test:6443/openapi/v2": dial tcp 10.0.0.5:6443: connect: connection refused'

- id: api-kind-missing
  category: config
  action: unclear
  weight: 28
  summary: The cluster does not know a kind of object that was applied.
  fix: Install its CustomResourceDefinition first, or use the API version that this cluster serves.
  match:
    - "no matches for kind"
    - 'Failed to find exact match for \S+ by \[kind'
    - "the server doesn't have a resource type"
  unless:
    - "unable to get REST mapping|bootkube|cluster-bootstrap"
    - '"attempts": \d\d'
  examples:
    - 'fatal: [n1]: FAILED! => {"stderr": "no matches for kind \"Ingress\" in version \"extensions/v1beta1\""}'
    - 'fatal: [n1]: FAILED! => {"msg": "Failed to find exact match for lab.test/v1.Widget by [kind, name, singularName, shortNames]"}'
    - 'error: the server doesn''t have a resource type "widgets"'
  counterexamples:
    - "customresourcedefinition/x created"

- id: join-token-invalid
  category: config
  action: stop
  weight: 62
  summary: The token for joining the cluster is wrong or has expired.
  fix: Make a new one with `kubeadm token create --print-join-command`.
  match:
    - "could not find a JWS signature in the cluster-info ConfigMap"
    - 'token id "?\w+"? is invalid for this cluster'
    - 'Secret "kubeadm-certs" was not found'
    - 'configmaps "cluster-info" is forbidden'
  examples:
    - 'could not find a JWS signature in the cluster-info ConfigMap for token ID "abcdef"'
    - 'token id "abcdef" is invalid for this cluster or it has expired'
    - 'error downloading the secret: Secret "kubeadm-certs" was not found in the "kube-system" Namespace.'
    - 'configmaps "cluster-info" is forbidden: User "system:anonymous" cannot get resource "configmaps"'
  counterexamples:
    - "Using token abcdef"

- id: api-access-denied
  category: privilege
  action: stop
  weight: 30
  summary: The Kubernetes API refuses this user.
  fix: Check `oc whoami`, and that KUBECONFIG names this cluster's administrator.
  match:
    - 'Error from server \(Forbidden\)'
    - "You must be logged in to the server"
    - "the server has asked for the client to provide credentials"
    - "unable to validate against any security context constraint"
    - 'User "?[\w:@.-]+"? cannot (?:create|get|list|patch|update|delete) '
  unless:
    - '(?:^|[ "=])[IWE]\d{4} \d\d:|User "system:(?:anonymous|kube-|node)'
  examples:
    - "error: You must be logged in to the server (Unauthorized)"
    - 'Error from server (Forbidden): pods is forbidden: User "dev" cannot list resource "pods"'
    - "error: the server has asked for the client to provide credentials"
    - 'Error creating: pods "web-1" is forbidden: unable to validate against any security context constraint'
  counterexamples:
    - "Logged into the server"

- id: helm-release-failed
  category: operator
  means: waiting
  action: unclear
  weight: 44
  summary: A Helm release or an operator did not install.
  fix: Read the events and the pod logs in its namespace.
  match:
    - "(?:INSTALLATION|UPGRADE) FAILED:"
    - "Helm (?:install|upgrade) failed"
    - "install retries exhausted"
    - "InstallPlanFailed|ConstraintsNotSatisfiable|constraints not satisfiable"
    - "failed calling (?:admission )?webhook"
    - "InstallCheckFailed|ResolutionFailed|bundle unpacking failed|CatalogSourcesUnhealthy"
    - "ClusterServiceVersion .*(?:Failed|not succeeded)"
    - 'APIService \S+ (?:is )?(?:not available|FailedDiscoveryCheck)|unable to retrieve the complete list of server APIs'
    - 'Error: release \S+ failed|HelmRelease \S+ (?:is )?(?:not ready|failed)'
    - "Internal error occurred: failed calling"
  unless:
    - 'level=debug msg="?[IWE]\d{4} '
  examples:
    - "Error: INSTALLATION FAILED: timed out waiting for the condition"
    - "Helm install failed for release demo/web"
    - "install retries exhausted"
    - "ConstraintsNotSatisfiable: constraints not satisfiable: no operators found in package widgets"
    - 'Internal error occurred: failed calling webhook "check.lab.test": bad answer'
    - "bundle unpacking failed. Reason: BackoffLimitExceeded"
    - "ClusterServiceVersion demo/widgets observed in phase Failed"
    - "unable to retrieve the complete list of server APIs: metrics.k8s.io/v1beta1"
    - "Error: release web failed, and has been uninstalled due to atomic being set"
  counterexamples:
    - "STATUS: deployed"

- id: rollout-stalled
  category: operator
  means: waiting
  action: unclear
  weight: 30
  summary: A deployment's pods did not become ready in time.
  fix: Run `oc describe pod` and `oc logs` on those that are not ready.
  match:
    - "exceeded its progress deadline"
  examples:
    - 'error: deployment "console" exceeded its progress deadline'
  counterexamples:
    - 'deployment "console" successfully rolled out'

- id: node-not-admitted
  category: csr
  means: waiting
  action: unclear
  weight: 26
  summary: A node's kubelet has no client certificate yet, so the API treats it as anonymous.
  fix: >-
    Look for its request with `oc get csr`, and approve it. If there is none, the node's Ignition file may be too old.
  match:
    - 'User "system:anonymous" cannot (?:list|get|create) resource "(?:nodes|csinodes|leases|services|csidrivers)"'
  clearedBy:
    - "Successfully registered node"
  examples:
    - 'Error: nodes "w0" is forbidden: User "system:anonymous" cannot get resource "nodes"'
  counterexamples:
    - 'User "system:anonymous" cannot get path "/"'

- id: node-not-authorized
  category: privilege
  action: stop
  weight: 50
  summary: The kubelet logs in under a name that may not manage its node.
  fix: >-
    Give the kubelet a certificate for system:node:NAME in the group system:nodes, or bind its user to system:node.
  match:
    - 'User "(?!system:)[^"]+" cannot (?:list|get|create) resource "(?:nodes|csinodes)"'
  unless:
    - "Error from server"
  needs:
    - 'kubelet_node_status\.go:|pkg/kubelet/kubelet\.go:'
  clearedBy:
    - "Successfully registered node"
  examples:
    - 'E0301 10:00:00.1 9 kubelet_node_status.go:92] Unable to register node "n1" with API server: nodes is forbidden: User "lab" cannot create resource "nodes" in API group ""'
  counterexamples:
    - 'kubelet.go:1] nodes is forbidden: User "system:anonymous" cannot create resource "nodes" in API group ""'

- id: webhook-not-ready
  category: operator
  action: repeat
  weight: 74
  summary: An operator's webhook was called before it was ready.
  fix: Run the step again. In your own playbook, wait for the operator's pods first.
  match:
    - 'failed calling (?:admission )?webhook.*(?:no endpoints available|connection refused|unknown authority|deadline exceeded|service "\S+ not found|EOF)'
  unless:
    - '(?:^|[ "=])[IWE]\d{4} \d\d:|Cluster operator'
  examples:
    - 'Internal error occurred: failed calling webhook "check.lab.test": failed to call webhook: Post "https://check.lab.svc:443/validate": no endpoints available for service "check"'
  counterexamples:
    - 'admission webhook "check.lab.test" denied the request'

- id: api-briefly-away
  category: network
  action: repeat
  weight: 50
  summary: The Kubernetes API refused or dropped a request, as it does while its servers restart.
  fix: Run the step again. If the API stays away, look at the kube-apiserver containers and the load balancer.
  match:
    - 'port=6443\): (?:Max retries exceeded.*(?:Connection refused|Connection reset|RemoteDisconnected|EOF occurred)|Read timed out)'
    - 'Error from server \(ServiceUnavailable\)|Error from server.*apiserver is shutting down'
    - "apiserver is shutting down, please try again"
  unless:
    - '"attempts": \d\d'
  examples:
    - "HTTPSConnectionPool(host='api.a.test', port=6443): Max retries exceeded with url: /version (Caused by NewConnectionError('Failed to establish a new connection: [Errno 111] Connection refused'))"
    - "Error from server (ServiceUnavailable): the server is currently unable to handle the request (get routes.route.openshift.io)"
    - 'fatal: [n1]: FAILED! => {"msg": "Failed to create object: The apiserver is shutting down, please try again later."}'
  counterexamples:
    - "The connection to the server 10.0.0.5:6443 was refused"

- id: manifest-file-missing
  category: config
  means: missing
  action: stop
  weight: 60
  summary: A manifest that oc or kubectl was given is not there.
  fix: Correct the path, or run the step that should have made the file.
  match:
    - 'error: the path "\S+ does not exist'
  examples:
    - 'error: the path "/srv/app.yaml" does not exist'
  counterexamples:
    - "deployment.apps/app created"
