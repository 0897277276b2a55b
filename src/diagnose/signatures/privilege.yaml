- id: sudo-refused
  category: privilege
  action: stop
  weight: 82
  summary: sudo wants a password, or refuses this user.
  fix: >-
    Give the user NOPASSWD in sudoers, or supply the right password (for Ansible, ansible_become_password or
    --become-password-file).
  match:
    - "Missing (?:sudo|su|become) password"
    - "Incorrect (?:sudo|su|become) password"
    - 'sudo: (?:a password is required|a terminal is required|no tty present|sorry, you must have a tty|\d+ incorrect password|no password was provided)'
    - "is not in the sudoers file"
    - "is not allowed to (?:execute|run sudo)"
    - "waiting for privilege escalation prompt"
    - "Wrong ansible_become_pass"
    - "Failed to set permissions on the temporary files Ansible needs"
    - 'sudo: (?:effective uid is not 0|\S+ must be owned by uid 0|PAM account management error)'
    - "Premature end of stream waiting for become success"
  examples:
    - "sudo: a password is required"
  counterexamples:
    - "sudo: core : COMMAND=/bin/true"

- id: root-needed
  category: privilege
  action: stop
  weight: 74
  summary: The command needs root.
  fix: >-
    Run it as root: `become: true` in Ansible or in the step.
  match:
    - "You need to be root"
    - "(?:must|has to|needs to) be (?:run|executed) (?:as|by|with|under) (?:the )?(?:root|superuser)"
    - "user is not running as root"
    - 'are you root\?'
    - "Interactive authentication required"
    - "requires (?:root|superuser) (?:privilege|access|permission)"
    - "you must be root"
    - "only root can"
    - "permission denied while trying to connect to the Docker daemon"
    - "libvirt-sock'?: (?:connect: )?Permission denied"
    - "authentication unavailable: no polkit agent"
    - 'requires (?:a user with )?(?:sudo|root) (?:rights|to)|(?:run|re-?run) (?:this )?(?:\w+ )?(?:as root|with sudo)\W*$'
    - 'Access denied.*(?:systemctl|Failed to (?:start|stop|enable|reload))|Failed to (?:start|stop|enable|restart|reload) \S+ Access denied'
    - 'Not enough privileges|PermissionDenied: .*polkit|org\.fedoraproject\.FirewallD1\.NotAuthorizedException'
    - 'Could not open lock file \S+ - open \(13'
    - "Superuser privileges? (?:is|are) (?:required|needed)|requires? elevated privileges|Please run (?:this script |it )?as root"
    - 'Failed at step EXEC spawning \S+ Permission denied'
    - "authentication failed: (?:access denied by policy|polkit)"
    - "cannot expose privileged port"
  unless:
    - '\bWARNING\b'
  examples:
    - "Error: This command has to be run with superuser privileges"
  counterexamples:
    - "Running as root"

- id: hypervisor-permission-missing
  category: privilege
  action: stop
  weight: 74
  summary: The hypervisor's account may not do what the install needs.
  fix: Give the account the privileges that the install method lists, on the objects that it uses.
  match:
    - "Permission to perform this operation was denied"
    - 'ServerFaultCode: (?:NoPermission|NotAuthenticated)|vim\.fault\.NoPermission'
    - 'User is not authorized to perform this action|Permission check failed \('
  examples:
    - "ServerFaultCode: Permission to perform this operation was denied."
  counterexamples:
    - "ServerFaultCode: The operation completed"

- id: permission-denied
  category: privilege
  action: stop
  weight: 42
  summary: Access to a file or an operation was denied.
  fix: >-
    Check the owner and mode of the quoted path, whether the step should run as root, and `ausearch -m avc` for SELinux.
  match:
    - 'Permission denied(?! \(publickey|, please)'
    - "Operation not permitted"
    - 'Destination \S+ (?:is )?not writable'
    - "Failed to create temporary directory"
    - "Authentication or permission failure"
    - '\bEACCES\b'
    - 'Could not (?:create|make backup of|replace|write) .*\[Errno (?:13|1)\]'
    - "Unable to (?:create|open) .*lock ?file.*Permission denied"
    - '-fw_cfg name=\S+ can''t load /'
    - '\[Errno 13\]|\(os error 13\)'
  examples:
    - "mkdir: cannot create directory '/opt/lab': Permission denied"
  counterexamples:
    - "Permission granted"
