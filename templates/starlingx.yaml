# StarlingX: controller-0 is installed from an ISO, and bootstrapped from this machine.
# starlingx.iso must install with no one at the console. StarlingX's update-iso.sh makes it so: --default and
# --timeout choose the menu entry, --initial-password and --no-force-password set the login, and an --addon kickstart
# brings up the OAM address.
version: 1
vars:
  # A checkout of StarlingX's ansible-playbooks, of the ISO's release.
  STX_PLAYBOOKS: ansible-playbooks/playbookconfig/src/playbooks
ssh: { user: sysadmin, password: { env: SYSADMIN_PASSWORD }, becomePassword: { env: SYSADMIN_PASSWORD } }

# Named as in the inventory, which has its address. For a BMC with a self-signed certificate add `fingerprint`, `ca` or
# `disableCertificateVerification: true`. `wipe` ERASES the listed disks, and no others.
hosts:
  - name: controller-0
    bmc: { address: "redfish-virtualmedia://controller-0-bmc.invalid", username: root, password: { env: BMC_PASSWORD } }
    disks: [/dev/disk/by-id/CHANGE-ME]

cleanup:
  # A host that is off or silent boots live.iso to be wiped. make-live-iso.sh makes that image: name the user sysadmin.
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

retry: { attempts: 2 }
