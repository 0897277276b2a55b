---
- name: Install the server
  hosts: all
  become: true
  gather_facts: false
  tasks:
    - name: Plant an old volume group, in the first attempt
      ansible.builtin.shell: |
        set -e
        mdadm --create /dev/md0 --run --level=1 --raid-devices=2 --bitmap=none {{ data_disk }} missing
        vgcreate data /dev/md0
      when: lookup('env', 'RERACK_ATTEMPT') == '1'
      changed_when: true

    - name: Make the data volume group
      ansible.builtin.shell: |
        set -e
        [ -b /dev/md0 ] || mdadm --create /dev/md0 --run --level=1 --raid-devices=2 --bitmap=none {{ data_disk }} missing
        vgcreate data /dev/md0
      changed_when: true

    - name: Write the system image
      ansible.builtin.shell:
        cmd: |
          set -e -o pipefail
          curl --fail --silent --show-error {{ image_url }} | lz4 -d |
            dd of={{ system_disk }} bs=4M iflag=fullblock oflag=direct conv=fsync
          sfdisk --relocate gpt-bak-std {{ system_disk }}
        executable: /bin/bash
      vars:
        image_url: "{{ lookup('env', 'RERACK_SERVE_URL') }}/{{ lookup('env', 'RACK_IMAGE') | basename }}"
      changed_when: true
