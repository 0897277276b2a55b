# Single-node OpenShift, bootstrapped in place from the RHCOS live ISO.
# Needs coreos-installer.
version: 1
# A version, an alias, a stream such as 4.20.0-0.nightly, or a pull spec. Without it, the installer on PATH is used.
openshift: { release: stable }
# install-config.yaml, with bootstrapInPlace.installationDisk. Each attempt works on a copy.
assets: ./config
ssh: { user: core }

# The BMC address is spelt as in install-config. For a self-signed certificate add `fingerprint`, `ca` or
# `disableCertificateVerification: true`. `wipe` ERASES the listed disks, and no others.
hosts:
  - name: node
    role: master
    address: node.invalid
    bmc: { address: "redfish-virtualmedia://node-bmc.invalid", username: root, password: { env: BMC_PASSWORD } }
    disks: [/dev/disk/by-id/CHANGE-ME]

prepare:
  - openshift-install: create single-node-ignition-config
  - name: Make the install ISO
    command: >-
      coreos-installer iso ignition embed --ignition-file ${RERACK_WORK_DIR}/bootstrap-in-place-for-live-iso.ign
      --output ${RERACK_WORK_DIR}/sno.iso ${RERACK_LIVE_ISO}

cleanup:
  # A host that is off or silent boots this image to be wiped. It has your SSH keys, and asks DHCP for its address.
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
  - boot: { hosts: all, iso: "${RERACK_WORK_DIR}/sno.iso" }
    recover: *free-bmcs
  - openshift-install: wait-for bootstrap-complete
  - openshift-install: wait-for install-complete
  - eject: { hosts: all }
  - cluster-health: { stableFor: 2m }

retry: { attempts: 3 }
