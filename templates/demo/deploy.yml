---
- name: Deploy release 2
  hosts: all
  gather_facts: false
  vars_files: [site.json]
  tasks:
    - name: Write the manifest
      ansible.builtin.copy:
        content: "{{ {'release': 2, 'port': service_port} | to_json }}"
        dest: "{{ manifest }}"
        mode: "0644"

    - name: Start the service
      ansible.builtin.command:
        argv: ["{{ node }}", "{{ playbook_dir }}/service.mjs", "2", "{{ service_port }}"]
      environment: { RERACK_AS_NODE: "1" } # Where that Node is rerack's single executable.
      changed_when: true

    - name: Check that the new release answers
      ansible.builtin.uri:
        url: http://127.0.0.1:{{ service_port }}/
        use_proxy: false
      register: answer
      failed_when: answer.json.release | default(0) != 2
