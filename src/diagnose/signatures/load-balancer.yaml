- id: load-balancer-no-backend
  category: load-balancer
  means: waiting
  action: unclear
  weight: 50
  summary: The load balancer has no working server behind it, or does not start.
  fix: >-
    Check its backends: 6443 and 22623 on the bootstrap and control plane hosts, 80 and 443 on the hosts that run
    routers.
  match:
    - '(?:backend|proxy) ''?\S+ has no server available'
    - 'Job for (?:haproxy|keepalived)\.service failed'
    - "Failed to start HAProxy"
    - "Unable to (?:re)?start service (?:haproxy|keepalived)"
    - '(?:haproxy|keepalived)\.service: (?:Failed with result|Main process exited, code=exited)'
    - "No server is available to handle this request"
    - '(?:api|api-int)\.\S+:6443\S* .*503 Service Unavailable'
    - "no live upstreams while connecting"
  unless:
    - '\.service not found'
  clearedBy:
    - 'Server \S+ is UP, reason'
  examples:
    - "haproxy[90]: backend api has no server available!"
    - "Job for haproxy.service failed because the control process exited with error code."
    - "Failed to start HAProxy Load Balancer."
    - "Unable to restart service keepalived: see its journal"
    - "systemd[1]: haproxy.service: Failed with result 'exit-code'."
    - "No server is available to handle this request."
    - 'Get "https://api.a.test:6443/version": 503 Service Unavailable'
    - "no live upstreams while connecting to upstream"
  counterexamples:
    - "haproxy[90]: Proxy api started."

- id: load-balancer-config-refused
  category: load-balancer
  action: stop
  weight: 56
  summary: HAProxy refuses its configuration, or cannot listen on a port.
  fix: >-
    Check it with `haproxy -c -f FILE`. Under SELinux, other ports than the web's need `setsebool -P
    haproxy_connect_any 1`.
  match:
    - 'Starting (?:frontend|proxy) \S+ cannot bind socket'
    - "Fatal errors found in configuration"
    - '\[ALERT\].*(?:parsing \[\S*haproxy|cannot bind socket|Failed to initialize server)'
    - 'interface \S+ for vrrp_instance \S+ doesn.t exist'
  examples:
    - "[ALERT] (7) : Starting frontend api: cannot bind socket [0.0.0.0:6443]"
    - "[ALERT] (7) : config : Fatal errors found in configuration."
    - "WARNING - interface eth9 for vrrp_instance api doesn't exist"
  counterexamples:
    - "Configuration file is valid"

- id: load-balancer-wrong-mode
  category: load-balancer
  action: stop
  weight: 74
  summary: >-
    The cluster's address is answered by the wrong service: the load balancer speaks HTTP, or forwards to the wrong
    port.
  fix: Forward ports 6443, 22623, 80 and 443 in TCP mode, each to the same port of the right hosts.
  match:
    - ':(?:6443|22623)\S* (?:http: server gave HTTP response to HTTPS client|tls: (?:first record does not look like|oversized record))'
    - '\.apps\.\S+ (?:http: server gave HTTP response to HTTPS client|tls: (?:first record does not look like|oversized record))'
  examples:
    - 'Get "https://api.a.test:6443/version": http: server gave HTTP response to HTTPS client'
    - 'Get "https://console.apps.a.test/": http: server gave HTTP response to HTTPS client'
  counterexamples:
    - 'Get "https://mirror.test:5000/v2/": http: server gave HTTP response to HTTPS client'

- id: load-balancer-backend-down
  category: load-balancer
  means: waiting
  action: unclear
  weight: 31
  summary: The load balancer finds a server down, or its virtual address is disputed.
  fix: >-
    Check that the server's port is open from the load balancer, and that no other cluster uses the same virtual router
    id.
  match:
    - 'Server \S+ is DOWN, reason'
    - "(?:ip address associated with VRID|VRRP.*(?:bogus|invalid ip number count)|Keepalived.*Entering FAULT STATE)"
  clearedBy:
    - 'Server \S+ is UP, reason'
  examples:
    - "haproxy[9]: Server api/m0 is DOWN, reason: Layer4 connection problem"
    - "Keepalived_vrrp[9]: (api) ip address associated with VRID 51 not present in MASTER advert : 10.1.0.5"
  counterexamples:
    - "haproxy[9]: Server api/m0 is UP, reason: Layer4 check passed"
