# Adds workers to a standing OpenShift cluster of 4.17 or later, from an ISO that the cluster makes for them.
version: 1
# Name the cluster's own version. It gives `oc` and the live ISO.
openshift: { release: stable }
# The cluster's files, beside this plan. No other cluster is changed, whatever KUBECONFIG your shell has.
x-cluster: &cluster
  KUBECONFIG: ${RERACK_PLAN_DIR}/kubeconfig
  REGISTRY_AUTH_FILE: ${RERACK_PLAN_DIR}/pull-secret.json
# nodes-config.yaml. Each attempt works on a copy.
assets: ./config
ssh: { user: core }

# Only the new workers, named as in nodes-config.yaml. For a BMC with a self-signed certificate add `fingerprint`, `ca` or
# `disableCertificateVerification: true`. `wipe` ERASES the listed disks, and no others.
hosts:
  - name: new-worker-0
    role: worker
    address: new-worker-0.invalid
    bmc: { address: "redfish-virtualmedia://new-worker-0-bmc.invalid", username: root, password: { env: BMC_PASSWORD } }
    disks: [/dev/disk/by-id/CHANGE-ME]

prepare:
  - name: Make the node ISO
    command: oc adm node-image create --dir ${RERACK_WORK_DIR} --output-name node.iso
    env: *cluster
    timeout: 30m

cleanup:
  # A host that is off or silent boots this image to be wiped. It has your SSH keys and each host's network.
  - wipe-image: { from: "${RERACK_LIVE_ISO}", networks: "${RERACK_WORK_DIR}/nodes-config.yaml" }
  - wipe: { hosts: all, liveIso: "${RERACK_WIPE_ISO}" }
    # For a BMC that is stuck. This also DELETES a Dell's pending BIOS and firmware jobs.
    recover: &free-bmcs
      - reset-bmc: { hosts: all }
      - clear-bmc-jobs: { hosts: all }
  - power: { hosts: all, state: off }
    recover: *free-bmcs
  - eject: { hosts: all }
    recover: *free-bmcs
  # A node that an earlier attempt left would be taken for the new one.
  - name: Delete these hosts' old nodes
    command: oc delete node ${RERACK_HOST} --ignore-not-found
    forEach: all
    env: *cluster

steps:
  - boot: { hosts: all, iso: "${RERACK_WORK_DIR}/node.iso" }
    recover: *free-bmcs
  - approve-csrs: { hosts: all }
    env: *cluster
  - eject: { hosts: all }
  - cluster-health: { stableFor: 2m }
    env: *cluster

retry: { attempts: 2 }
