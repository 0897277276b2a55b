# OpenShift on user-provisioned servers (platform none), with your own DNS, DHCP and load balancer.
# Needs coreos-installer.
version: 1
# A version, an alias, a stream such as 4.20.0-0.nightly, or a pull spec. Without it, the installer on PATH is used.
openshift: { release: stable }
vars:
  # RHCOS is written to this disk on every host. A name under by-path is the same on servers of one model.
  INSTALL_DISK: /dev/disk/by-path/CHANGE-ME
# install-config.yaml. Each attempt works on a copy, as the installer deletes it.
assets: ./config
ssh: { user: core }

# The BMC address is spelt as in install-config. For a self-signed certificate add `fingerprint`, `ca` or
# `disableCertificateVerification: true`. `wipe` ERASES the listed disks, and no others.
hosts:
  - name: bootstrap
    role: bootstrap
    address: bootstrap.invalid
    bmc: { address: "redfish-virtualmedia://bootstrap-bmc.invalid", username: root, password: { env: BMC_PASSWORD } }
    disks: [/dev/disk/by-id/CHANGE-ME]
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
  - name: worker-0
    role: worker
    address: worker-0.invalid
    bmc: { address: "redfish-virtualmedia://worker-0-bmc.invalid", username: root, password: { env: BMC_PASSWORD } }
    disks: [/dev/disk/by-id/CHANGE-ME]
  - name: worker-1
    role: worker
    address: worker-1.invalid
    bmc: { address: "redfish-virtualmedia://worker-1-bmc.invalid", username: root, password: { env: BMC_PASSWORD } }
    disks: [/dev/disk/by-id/CHANGE-ME]

prepare:
  - openshift-install: create ignition-configs
  - serve:
      files: ["${RERACK_WORK_DIR}/bootstrap.ign", "${RERACK_WORK_DIR}/master.ign", "${RERACK_WORK_DIR}/worker.ign"]
  - name: Make the bootstrap ISO
    command: >-
      coreos-installer iso kargs modify --output ${RERACK_WORK_DIR}/bootstrap.iso ${RERACK_LIVE_ISO}
      --append coreos.inst.install_dev=${INSTALL_DISK} --append coreos.inst.ignition_url=${RERACK_SERVE_URL}/bootstrap.ign
  - name: Make the master ISO
    command: >-
      coreos-installer iso kargs modify --output ${RERACK_WORK_DIR}/master.iso ${RERACK_LIVE_ISO}
      --append coreos.inst.install_dev=${INSTALL_DISK} --append coreos.inst.ignition_url=${RERACK_SERVE_URL}/master.ign
  - name: Make the worker ISO
    command: >-
      coreos-installer iso kargs modify --output ${RERACK_WORK_DIR}/worker.iso ${RERACK_LIVE_ISO}
      --append coreos.inst.install_dev=${INSTALL_DISK} --append coreos.inst.ignition_url=${RERACK_SERVE_URL}/worker.ign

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
  # Each recovers only its own hosts: a reset would take the ISO from those that have booted.
  - boot: { hosts: bootstrap, iso: "${RERACK_WORK_DIR}/bootstrap.iso" }
    recover: [reset-bmc: { hosts: bootstrap }, clear-bmc-jobs: { hosts: bootstrap }]
  - boot: { hosts: master, iso: "${RERACK_WORK_DIR}/master.iso" }
    recover: [reset-bmc: { hosts: master }, clear-bmc-jobs: { hosts: master }]
  - boot: { hosts: worker, iso: "${RERACK_WORK_DIR}/worker.iso" }
    recover: [reset-bmc: { hosts: worker }, clear-bmc-jobs: { hosts: worker }]
  - openshift-install: wait-for bootstrap-complete
  # The load balancer's health check then drops it.
  - power: { hosts: bootstrap, state: off }
  - approve-csrs: { hosts: all }
  - openshift-install: wait-for install-complete
  - eject: { hosts: all }
  - cluster-health: { stableFor: 2m }

retry: { attempts: 3 }
