# OpenShift with the agent-based installer: one ISO, booted on every host through its BMC.
version: 1
# A version, an alias, a stream such as 4.20.0-0.nightly, or a pull spec. Without it, the installer on PATH is used.
openshift: { release: stable }
# install-config.yaml and agent-config.yaml. Each attempt works on a copy, as the installer deletes them.
assets: ./config
ssh: { user: core }

# The BMC address is spelt as in install-config. For a self-signed certificate add `fingerprint`, `ca` or
# `disableCertificateVerification: true`. `wipe` ERASES the listed disks, and no others.
hosts:
  - name: master-0
    role: master
    address: master-0.invalid
    bmc: { address: "redfish-virtualmedia://master-0-bmc.invalid", username: root, password: { env: BMC_PASSWORD } }
    disks: [/dev/disk/by-id/CHANGE-ME]
  - name: master-1
    role: master
    address: master-1.invalid
    bmc: { address: "redfish-virtualmedia://master-1-bmc.invalid", username: root, password: { env: BMC_PASSWORD } }
    disks: [/dev/disk/by-id/CHANGE-ME]
  - name: master-2
    role: master
    address: master-2.invalid
    bmc: { address: "redfish-virtualmedia://master-2-bmc.invalid", username: root, password: { env: BMC_PASSWORD } }
    disks: [/dev/disk/by-id/CHANGE-ME]

# The image is built first, so that a bad config or a dead registry costs you no running cluster.
prepare:
  - openshift-install: agent create image

cleanup:
  # A host that is off or silent boots this image to be wiped. It has your SSH keys and each host's network.
  - wipe-image: { from: "${RERACK_LIVE_ISO}" }
  - wipe: { hosts: all, liveIso: "${RERACK_WIPE_ISO}" }
    # For a BMC that is stuck. This also DELETES a Dell's pending BIOS and firmware jobs.
    recover: &free-bmcs
      - reset-bmc: { hosts: all }
      - clear-bmc-jobs: { hosts: all }
  - power: { hosts: all, state: off }
    recover: *free-bmcs
  - eject: { hosts: all }
    recover: *free-bmcs

steps:
  - boot: { hosts: all, iso: "${RERACK_WORK_DIR}/agent.x86_64.iso" }
    recover: *free-bmcs
  - openshift-install: agent wait-for bootstrap-complete
  - openshift-install: agent wait-for install-complete
  - eject: { hosts: all }
  - cluster-health: { stableFor: 2m }

retry: { attempts: 3 }
