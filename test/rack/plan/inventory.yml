---
all:
  hosts:
    node:
      ansible_host: 10.78.0.10
      ansible_user: core
      ansible_ssh_private_key_file: "{{ lookup('env', 'RACK_KEY') }}"
      ansible_python_interpreter: /usr/bin/python3
      system_disk: /dev/disk/by-id/wwn-0x5000c500000000a0
      data_disk: /dev/disk/by-id/wwn-0x5000c500000000a1
