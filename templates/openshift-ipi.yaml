# Installer-provisioned OpenShift on bare metal. Run it on the provisioning host.
version: 1
# A version, an alias, a stream such as 4.20.0-0.nightly, or a pull spec. Without it, the installer on PATH is used.
openshift: { release: stable }
# install-config.yaml. Each attempt works on a copy, as the installer deletes it.
assets: ./config
ssh: { user: core }

# Named as in install-config.yaml, which has each BMC and its login. `wipe` ERASES the listed disks, and no others.
hosts:
  - name: master-0
    role: master
    address: master-0.invalid
    disks: [/dev/disk/by-id/CHANGE-ME]
  - name: master-1
    role: master
    address: master-1.invalid
    disks: [/dev/disk/by-id/CHANGE-ME]
  - name: master-2
    role: master
    address: master-2.invalid
    disks: [/dev/disk/by-id/CHANGE-ME]

prepare:
  - openshift-install: create manifests

cleanup:
  - name: Remove this cluster's old bootstrap VM and pool
    # cluster_name is metadata.name in install-config.yaml.
    ansible-playbook: [-e, cluster_name=CHANGE-ME, "rerack:bootstrap-vm-cleanup"]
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
  # The installer powers the hosts on by itself.
  - openshift-install: create cluster
    reinstalls: all
  - cluster-health: { stableFor: 2m }

retry: { attempts: 3 }
