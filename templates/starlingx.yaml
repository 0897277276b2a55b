# StarlingX: controller-0 is installed from an ISO, bootstrapped from this machine, and unlocked.
# starlingx.iso must install with no one at the console. StarlingX's update-iso.sh makes it so: --default and
# --timeout choose the menu entry, --initial-password and --no-force-password set the login, and an --addon kickstart
# brings up the OAM address.
version: 1
vars:
  # A checkout of StarlingX's ansible-playbooks, of the ISO's release.
  STX_PLAYBOOKS: ansible-playbooks/playbookconfig/src/playbooks
  # The port of the OAM network, as `system host-port-list controller-0` names it.
  OAM_INTERFACE: CHANGE-ME
ssh: { user: sysadmin, password: { env: SYSADMIN_PASSWORD }, becomePassword: { env: SYSADMIN_PASSWORD } }

# Named as in the inventory, which has its address. For a BMC with a self-signed certificate add `fingerprint`, `ca` or
# `disableCertificateVerification: true`. `wipe` ERASES the listed disks, and no others.
hosts:
  - name: controller-0
    bmc: { address: "redfish-virtualmedia://controller-0-bmc.invalid", username: root, password: { env: BMC_PASSWORD } }
    disks: [/dev/disk/by-id/CHANGE-ME]

cleanup:
  # A host that is off or silent boots this image to be wiped. It has your SSH keys, and asks DHCP for its address.
  # coreos-live.iso is any Fedora CoreOS or RHCOS live ISO.
  - wipe-image: { from: coreos-live.iso }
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
  - boot: { hosts: all, iso: starlingx.iso }
    recover: *free-bmcs
  - wait-for-ssh: { hosts: all }
    timeout: 1h
  - eject: { hosts: all }
  # The overrides are in this folder: controller-0.yml, and perhaps site.yml and secrets.yml.
  - name: Bootstrap
    ansible-playbook:
      [-i, inventory.yml, -e, &overrides "override_files_dir='${RERACK_PLAN_DIR}'", "${STX_PLAYBOOKS}/bootstrap.yml"]
    # The new OS has a new host key.
    env: &new-key { ANSIBLE_SSH_COMMON_ARGS: -o UserKnownHostsFile=/dev/null -o StrictHostKeyChecking=no }
    timeout: 2h
    # A replay stops at any application that is apply-failed, so those are removed first.
    recover:
      - name: Clear the failed applications
        ansible-playbook: [-i, inventory.yml, -e, *overrides, "rerack:starlingx-recover"]
        env: *new-key
  # What an all-in-one simplex needs. A duplex or standard system also needs its mgmt and cluster-host interfaces here.
  - name: Configure the controller
    hosts: all
    command:
      - bash
      - -ec
      - |
        source /etc/platform/openrc
        system host-if-modify controller-0 "${OAM_INTERFACE}" -c platform
        system interface-network-list controller-0 | grep -qw oam ||
          system interface-network-assign controller-0 "${OAM_INTERFACE}" oam
  - starlingx-unlock: { hosts: all }

retry: { attempts: 2 }
