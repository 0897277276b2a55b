# Single-node OpenShift, bootstrapped in place from the RHCOS live ISO.
# Needs coreos-installer, and rhcos-live.iso from the URL in `openshift-install coreos print-stream-json`.
version: 1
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
      --output ${RERACK_WORK_DIR}/sno.iso rhcos-live.iso

cleanup:
  # A host that is off or silent boots live.iso to be wiped. make-live-iso.sh makes that image, with your key in it.
  - wipe: { hosts: all, liveIso: live.iso }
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

retry: { attempts: 3 }
