- id: starlingx-application-failed
  category: operator
  means: waiting
  action: restart
  weight: 50
  summary: A StarlingX application failed to apply. The reason is not in this log.
  fix: >-
    /var/log/sysinv.log on the controller decides; an image missing from the mirror is a common reason. Remove the
    application with `system application-remove` before a replay.
  match:
    - "(?:apply|upload)-failed"
    - "Unexpected process termination while application-"
    - 'Failed to apply application manifest|armada_exceptions\.\w+Exception|Application \S+ .*(?:apply|upload) (?:aborted|operation failed)'
  examples:
    - 'fatal: [localhost]: FAILED! => {"attempts": 30, "rc": 0, "stdout": "upload-failed"}'
    - "Unexpected process termination while application-apply was in progress."
    - "Failed to apply application manifest /manifests/app.yaml."
  counterexamples:
    - 'changed: [localhost] => {"stdout": "applied"}'

- id: starlingx-application-in-bad-state
  category: stale-state
  action: restart
  weight: 84
  summary: An application left by the last bootstrap blocks the replay.
  fix: >-
    Abort and remove it with `system application-abort` and `system application-remove` (the playbook
    rerack:starlingx-recover does both), then replay.
  match:
    - "is in a bad state, manually remove"
  examples:
    - '"msg": "cert-manager is in a bad state, manually remove and rerun ansible"'
  counterexamples:
    - "cert-manager is applied"

- id: starlingx-reinstall-needed
  category: stale-state
  action: stop
  weight: 84
  summary: This controller cannot be bootstrapped again as it is.
  fix: >-
    Install the controller's operating system again, then bootstrap. After a failed manifest, first read
    /var/log/puppet/latest/puppet.log.
  match:
    - "has already been (?:finalized|unlocked)"
    - 'Host \S+ has been unlocked'
    - "Please re-install (?:host|before)"
    - "Likely the host has not been re-installed"
  examples:
    - '"msg": "The bootstrap of host c0 has already been finalized. Please re-install before attempting to bootstrap it again."'
    - "Host controller-0 has been unlocked. Bootstrap can not be replayed."
    - "Likely the host has not been re-installed"
  counterexamples:
    - "Bootstrap finalized"

- id: starlingx-override-refused
  category: config
  action: stop
  weight: 76
  summary: The StarlingX bootstrap refuses a value in the overrides.
  fix: Correct the value that the quoted line names, in localhost.yml or HOST.yml.
  match:
    - 'is misconfigured\. Valid value'
    - 'Invalid (?:system mode|distributed cloud role|multicast subnet|calico_\w+|domain name)'
    - '[Mm]andatory (?:configuration )?parameter \S+ is not defined'
    - "Unknown registry key"
    - "username and password must both be specified"
    - "is an invalid (?:URL|domain name|address)"
    - "number of DNS servers exceeds"
    - "cannot be configured as Distributed Cloud"
    - "IPv6 minimum prefix length is"
    - 'The provided timezone \S+ is invalid'
    - "Error (?:validating address vs subnet|parsing user dns)"
    - "(?:address|Subnet|range).* (?:is not in subnet|must contain at least|too small|Start address|not less than end)"
    - "Failed to validate (?!nodeIP)[^:]*(?:subnet|address)"
  tasks:
    - "validate-config : (?:Fail|Validate|Check)"
  examples:
    - '"msg": "Invalid system mode. Valid values are: simplex, duplex or duplex-direct."'
    - "distributed_cloud_role is misconfigured. Valid value is either 'none', 'systemcontroller' or 'subcloud'."
    - "Mandatory configuration parameter external_oam_subnet is not defined."
    - "Unknown registry key: 'docker'."
    - "Registry username and password must both be specified or not at all"
    - "http//r.test is an invalid URL."
    - "The number of DNS servers exceeds maximum allowable number of 3."
    - "A simplex system cannot be configured as Distributed Cloud System Controller"
    - "IPv6 minimum prefix length is 64"
    - "The provided timezone Mars/Base is invalid."
    - "Error validating address vs subnet"
    - "Failed to validate management subnet: Subnet too small, must have at least 8 addresses"
  counterexamples:
    - "System mode is simplex"

- id: starlingx-configuration-failed
  category: unknown
  means: waiting
  action: unclear
  weight: 18
  summary: The StarlingX bootstrap could not apply its configuration, and this log does not say why.
  fix: >-
    /var/log/puppet/latest/puppet.log and /var/log/sysinv.log on the controller decide.
  match:
    - 'Failed to (?:provision initial system configuration|create puppet hiera)|Failed to apply (?!application)[\w -]{1,20} manifest'
    - 'Timed out (?:applying puppet runtime manifest|waiting 250\.001)'
    - 'Pod \S+ is still not ready'
  examples:
    - '"msg": "Failed to provision initial system configuration."'
    - "Timed out applying puppet runtime manifest."
    - "Pod coredns is still not ready."
  counterexamples:
    - "System configuration provisioned"

- id: starlingx-noise
  category: none
  means: harmless
  summary: The bootstrap looks for each image in its own, still empty registry before it downloads it.
  match:
    - '^(?:500 Server|404 Client) Error[^(]*\("manifest unknown: manifest unknown"\)$'
    - 'Image \S+ not found on local registry, attempt to download'
  examples:
    - "Image k8s.io/pause:3.9 not found on local registry, attempt to download..."
    - '500 Server Error: Internal Server Error ("manifest unknown: manifest unknown")'
  counterexamples:
    - 'Image download failed: r.test/a:1 404 Client Error: Not Found ("manifest unknown: manifest unknown")'
