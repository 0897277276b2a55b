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
  examples:
    - "systemd[1]: crio.service: Failed with result 'exit-code'."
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
    - '(?:read|write) unix \S*(?:crio|containerd|docker)\.sock: '
  examples:
    - "[ERROR CRI]: container runtime is not running"
    - "failed to create kubelet: rpc error: code = Unimplemented desc = unknown service runtime.RuntimeService"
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
    - "(?:Error starting|failed to start) daemon"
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
    - "Your kernel does not support cgroup|Devices cgroup isn.t mounted|cgroups?: cannot find cgroup mount"
    - 'no runtime for "\S+ is configured|default OCI runtime "\S+ not found|could not find a working conmon'
    - '(?:crio|containerd)\S*: .*(?:invalid plugin config|unable to decode configuration)'
    - 'graph driver "\S+ overwritten by|prior storage driver \S+ failed'
    - "error creating (?:aufs|overlay) mount to .*invalid argument"
    - 'cri-o configured with \w+ cgroup manager, but'
    - '/opt/cni\S* already exists and is not a dir'
    - "cannot re-exec process to join the existing user namespace"
    - 'error acquiring lock \d+ for (?:container|pod|volume)'
  unless:
    - "WARNING SystemVerification"
  examples:
    - 'failed to run Kubelet: misconfiguration: kubelet cgroup driver: "systemd" is different from docker cgroup driver: "cgroupfs"'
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
  counterexamples:
    - "Created container etcd"
