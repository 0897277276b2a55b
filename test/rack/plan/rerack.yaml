# The plan of `npm run rack`, which sets the variables. Attempt 1 meets a fault that install.yml plants: a volume group
# on an array, such as an earlier install leaves. Attempt 2 passes only if `wipe` has cleared both.
version: 1
name: rack
ssh: { user: core, key: "${RACK_KEY}" }
hosts:
  - name: node
    address: 10.78.0.10
    bmc: { address: "${RACK_BMC}", username: admin, password: { env: RACK_BMC_PASSWORD } }
    disks: [/dev/disk/by-id/wwn-0x5000c500000000a0, /dev/disk/by-id/wwn-0x5000c500000000a1]
# An emulated server is slow.
checkTimeout: 2m
cleanup:
  - wipe: { hosts: all, liveIso: "${RACK_ISO}" }
  - power: { hosts: all, state: off }
  - eject: { hosts: all }
steps:
  - serve: { files: ["${RACK_IMAGE}"] }
  - boot: { hosts: all, iso: "${RACK_ISO}" }
  - wait-for-ssh: { hosts: all }
    timeout: 10m
  - name: Install
    ansible-playbook: [-i, inventory.yml, install.yml]
    env: { ANSIBLE_CONFIG: ansible.cfg }
  - boot: { hosts: all, device: disk }
  - wait-for-ssh: { hosts: all }
    timeout: 10m
  - name: The new system runs from its disk, and has its volume group
    command: [sh, -c, "findmnt --types ext4 / && vgs data"]
    hosts: all
    become: true
retry: { attempts: 2, delay: 0s }
