- id: runtime-service-failed
  category: container-runtime
  means: waiting
  action: unclear
  weight: 66
  watch: lasting
  summary: The container runtime's service has failed.
  fix: >-
    Read `journalctl -u crio` (or docker, or containerd) on that host: its last lines before the exit give the reason.
  match:
    - '(?:crio|cri-o|docker|containerd|cri-dockerd?)\.service:? (?:Failed with result|failed|Main process exited, code=exited|Start request repeated|entered failed)'
    - '(?:crio|docker|containerd)\.service loaded (?:failed|activating auto-restart)'
    - 'Job for (?:crio|cri-o|docker|containerd|docker-storage-setup)\.service (?:failed|canceled)'
    - "Failed to start (?:Docker Application|Open Container Initiative|Container Runtime Interface|containerd|CRI-O|crio|docker)"
    - "Dependency failed for (?:Container Runtime Interface|Docker Application|CRI-O)"
    - 'Unable to (?:re)?start service (?:docker|crio|cri-o|containerd)\b'
    - '(?:crio|docker|containerd)\.service: Scheduled restart job.*restart counter is at \d\d'
    - 'Failed to start Configure CRI-O|crio-configure\.service(?:$|: Failed)'
    - 'Job for (?:cri-dockerd?|podman|docker\.socket)\S* failed'
    - 'crio-configure\.sh \(code=exited, status=[1-9]'
  clearedBy:
    - 'Started (?:crio\.service - )?(?:Container Runtime Interface for OCI|Open Container Initiative Daemon)'
    - 'Started (?:docker\.service - )?Docker Application Container Engine'
  examples:
    - "systemd[1]: crio.service: Failed with result 'exit-code'."
    - "● crio.service loaded failed failed Container Runtime Interface for OCI (CRI-O)"
    - "Job for docker.service failed because the control process exited with error code."
    - "Failed to start Docker Application Container Engine."
    - "Dependency failed for Container Runtime Interface for OCI (CRI-O)."
    - "Unable to restart service containerd: see its journal"
    - "systemd[1]: crio.service: Scheduled restart job, restart counter is at 12."
    - "systemd[1]: crio-configure.service: Failed with result 'exit-code'."
    - "Job for cri-docker.service failed because the control process exited with error code."
    - "Process: 900 ExecStart=/usr/local/bin/crio-configure.sh (code=exited, status=125)"
  counterexamples:
    - "systemd[1]: Started Container Runtime Interface for OCI (CRI-O)."

- id: runtime-among-failed-units
  category: container-runtime
  action: unclear
  weight: 66
  summary: The container runtime is among the host's failed units, so no container starts there.
  fix: >-
    Read `journalctl -b -u crio` (or docker, or containerd) on that host: its last lines before the exit give the
    reason.
  match:
    - '^(?:● )?(?:crio|docker|containerd)\.service$'
    - 'Failed Units: \d+ (?:\S+ )*(?:crio|docker|containerd)\.service'
  needs:
    - 'Failed Units: \d'
  examples:
    - |-
      Failed Units: 2
        containerd.service
        kdump.service
    - "Failed Units: 1 crio.service"
  counterexamples:
    - |-
      Enabled units:
        crio.service

- id: runtime-not-answering
  category: container-runtime
  action: unclear
  weight: 60
  summary: The container runtime is not running, or does not answer on its socket.
  fix: >-
    Check `systemctl status` of crio, containerd or docker on that host, and that the socket's path and the CRI plugin
    are right.
  match:
    - "Cannot connect to the Docker daemon"
    - "container runtime is (?:not running|down)"
    - '\[ERROR (?:CRI|Service-Docker|IsDockerSystemdCheck)\]'
    - 'dial unix \S*(?:crio|containerd|docker|dockershim|cri-dockerd)\.sock: connect: (?:no such file|connection refused)'
    - 'unknown service runtime\.'
    - "validate CRI v1 runtime API"
    - "Error while fetching server API version"
    - "failed to (?:get docker version|connect to containerd)"
    - "Found multiple CRI (?:endpoints|sockets)"
    - "Is the docker daemon running"
    - "get remote runtime typed version failed|validate service connection: "
    - 'connect endpoint ''unix://\S+ make sure you are running as root'
  examples:
    - "[ERROR CRI]: container runtime is not running"
    - "failed to create kubelet: rpc error: code = Unimplemented desc = unknown service runtime.RuntimeService"
    - "Cannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?"
    - "dial unix /var/run/crio/crio.sock: connect: no such file or directory"
    - 'validate service connection: validate CRI v1 runtime API for endpoint "unix:///run/containerd/containerd.sock"'
    - "Error connecting: Error while fetching server API version"
    - "failed to get docker version: no answer"
    - "Found multiple CRI endpoints on the host."
    - "connect endpoint 'unix:///var/run/crio/crio.sock', make sure you are running as root and the endpoint has been started"
  counterexamples:
    - "Connected to the Docker daemon"

- id: runtime-misconfigured
  category: container-runtime
  action: stop
  weight: 78
  summary: The container runtime's storage, cgroup or daemon settings do not work on this host.
  fix: >-
    Correct the setting that the quoted line names, in the runtime's configuration, and restart it. The kubelet must use
    the same cgroup driver.
  match:
    - 'cgroup driver: "?\w+"? is different from'
    - "error initializing graphdriver"
    - "unable to configure the Docker daemon with file"
    - "(?:Error starting|failed to start) daemon: "
    - "unsupported Docker storage driver"
    - "Use of loopback devices with the Docker devicemapper"
    - "is not supported over (?:overlayfs|xfs|btrfs|zfs)"
    - "formatted without d_type support"
    - "expected cgroupsPath to be of format"
    - "validating runtime config"
    - "cgroup mountpoint does not exist"
    - "missing (?:required )?cgroups: "
    - "failed to load (?:TOML|toml)"
    - "layer not known"
    - "invalid runtime_path"
    - "unknown or invalid runtime name"
    - "failed to (?:start|run) ContainerManager"
    - "Failed to find (?:memory|cpuset) cgroup"
    - "(?:is not a|requires) (?:shared mount|cgroup v[12])"
    - '"?overlay"? is not supported|driver not supported'
    - "database (?:configuration mismatch|libpod .* does not match)"
    - "there might not be enough IDs available"
    - '(?:crio|containerd|dockerd)\[\d+\]: .*level=fatal'
    - 'readlink /var/lib/(?:containers|docker)/\S+ (?:no such file|invalid argument)'
    - '(?:can''t read|open) /etc/(?:crio|containerd)/\S+: No such file'
    - "Devices cgroup isn.t mounted|cgroups?: cannot find cgroup mount"
    - 'no runtime for "\S+ is configured|default OCI runtime "\S+ not found|could not find a working conmon'
    - 'graph driver "\S+ overwritten by|prior storage driver \S+ failed'
    - "error creating (?:aufs|overlay) mount to .*invalid argument"
    - 'cri-o configured with \w+ cgroup manager, but'
    - "cannot re-exec process to join the existing user namespace"
    - 'error acquiring lock \d+ for (?:container|pod|volume)'
    - "Docker storage drivers .* are only supported with"
    - "Failed to Setup IP tables"
  unless:
    - "WARNING SystemVerification"
    - "invalid kernel flag"
  examples:
    - 'failed to run Kubelet: misconfiguration: kubelet cgroup driver: "systemd" is different from docker cgroup driver: "cgroupfs"'
    - "failed to start daemon: error initializing graphdriver: driver not supported"
    - "unable to configure the Docker daemon with file /etc/docker/daemon.json"
    - "Detected unsupported Docker storage driver 'vfs'."
    - "Use of loopback devices with the Docker devicemapper storage driver is unsupported in production."
    - "'overlay' is not supported over overlayfs, a mount_program is required"
    - "the backing xfs filesystem is formatted without d_type support"
    - 'expected cgroupsPath to be of format "slice:prefix:name" for systemd cgroups'
    - 'crio[900]: level=fatal msg="validating runtime config: invalid runtime_path for runtime ''runc''"'
    - "cgroups: cgroup mountpoint does not exist: unknown"
    - "missing required cgroups: memory"
    - "containerd: failed to load TOML: /etc/containerd/config.toml"
    - "Error: layer not known"
    - "unknown or invalid runtime name: nvidia"
    - "Failed to start ContainerManager failed to initialize top level QOS containers"
    - "failed to find memory cgroup (v2)"
    - "path /var/lib/kubelet is mounted on / but it is not a shared mount"
    - "Error: database configuration mismatch"
    - "there might not be enough IDs available in the namespace"
    - "readlink /var/lib/containers/storage/overlay/l: invalid argument"
    - "sed: can't read /etc/crio/crio.conf: No such file or directory"
    - "Devices cgroup isn't mounted"
    - 'default OCI runtime "crun" not found: invalid argument'
    - "prior storage driver devicemapper failed"
    - "error creating overlay mount to /var/lib/docker/overlay2/1f/merged: invalid argument"
    - "cannot re-exec process to join the existing user namespace"
    - "error acquiring lock 0 for container 1f: file exists"
    - "cri-o configured with systemd cgroup manager, but did not receive slice as parent: /kubepods"
    - "Docker storage drivers 'overlay' and 'overlay2' are only supported with"
    - "Failed to Setup IP tables: Unable to enable SKIP DNAT rule"
  counterexamples:
    - "Cgroup Driver: systemd"

- id: container-not-created
  category: container-runtime
  action: unclear
  weight: 46
  summary: The runtime could not create a container.
  fix: Read the runtime's journal on that host, around the time of the quoted line.
  match:
    - "OCI runtime (?:create|start) failed|oci runtime error"
    - 'container_linux\.go:\d+: starting container process caused'
    - "runc (?:create|run) failed"
    - "CreateContainerError|RunContainerError"
    - "error (?:creating|reserving) (?:container storage|ctr name|overlay mount)"
    - "PLEG is not healthy: pleg was last seen"
    - "container create failed"
    - "failed to create (?:shim|containerd) task"
    - "cannot start container"
    - "Error: (?:netavark|crun|runc|OCI runtime error): "
  examples:
    - "OCI runtime create failed: unable to apply cgroup configuration"
    - "container_linux.go:380: starting container process caused: process_linux.go:545"
    - "runc create failed: unable to start container process"
    - "web-1 0/1 CreateContainerError 0 9m"
    - "error reserving ctr name k8s_web_1 for id 1f: name is reserved"
    - "PLEG is not healthy: pleg was last seen active 3m5s ago; threshold is 3m0s"
    - "container create failed: no answer from conmon"
    - "failed to create containerd task: failed to create shim task"
    - "Cannot start container 1f"
    - "Error: netavark: unable to append rule"
  counterexamples:
    - "Created container etcd"
