- id: program-missing
  category: tooling
  action: stop
  weight: 62
  summary: A program that the step needs is not installed, or not on PATH.
  fix: >-
    Install the program in the quoted line on that host. Under sudo, PATH is secure_path, which may lack /usr/local/bin.
  match:
    - "command not found"
    - "executable file not found in"
    - "Failed to find required executable"
    - '(?:sh|bash): (?:line )?\d+: \S+: not found'
    - '\[Errno 2\] No such file or directory(?:: b''[^/]|", "rc": 2)'
    - '\[ERROR FileExisting-'
    - "not found in system path"
    - "you must install the sshpass program"
    - "/usr/bin/env: .*No such file"
    - "bad interpreter: "
    - "(?:is not|isn't) installed or not (?:in|on) (?:the |your )?PATH"
    - 'Unable to (?:find|locate) (?:any of \S+ to use|usable \S+ command|the \S+ (?:binary|executable))'
    - "Failed at step EXEC spawning"
    - "Failed to (?:locate|execute) (?:executable|command)"
    - 'missing provider "|Failed to (?:query available|install) provider'
    - "Failed to find executable"
    - '^\S*(?:bin|libexec)/[\w.-]+: No such file or directory'
    - '(?:sh|bash|sudo|exec|nohup|timeout|env): (?:line \d+: )?\S*(?:bin/|\./)[\w.-]+: No such file'
    - 'fork/exec \S+: no such file'
    - '\[Errno 2\] No such file or directory: ''[\w-]+'''
    - 'which: no \S+ in'
    - "is not recognized as (?:an internal|the name of a cmdlet)"
    - 'Command ''\S+'' not found'
    - 'Please (?:ensure|make sure) (?:that )?(?:it|\S+) is installed'
    - '\[Errno 2\] No such file or directory(?:: b?\S*s?bin/[\w.-]+)?["]?(?:, "(?:rc": 2|failed)|$)'
    - '\[Errno 2\] No such file or directory: b?\S*/s?bin/[\w.-]+\W'
    - "status=203/EXEC"
    - '''\S+'' is unavailable\. Please install'
    - "cannot detect command to enable service"
    - 'Could not find the (?:\S+ )?(?:binary|executable)\b'
    - '\[Errno 2\] [^":]{5,60}", "rc": 2\b'
    - "not in executable's folder|(?:binary|executable) (?:was )?not found"
    - 'No such file or directory: b''[\w-]+\'''
    - '(?:ba)?sh: \S+\.(?:sh|py): No such file'
  unless:
    - '\bWARNING\b'
    - 'Failed at step EXEC spawning \S+ Permission denied'
  examples:
    - "/bin/sh: line 1: jq: command not found"
    - '{"msg": "[Errno 2] No such file or directory", "rc": 2}'
    - "[Errno 2] No such file or directory: b'/usr/local/bin/helm'"
    - '{"msg": "[Errno 2] Datei oder Verzeichnis nicht gefunden", "rc": 2}'
  counterexamples:
    - "Found /usr/bin/jq"

- id: program-cannot-run
  category: tooling
  action: stop
  weight: 72
  summary: A program is built for another processor or another system.
  fix: Download the build for this machine's architecture and release.
  match:
    - "exec format error"
    - "cannot execute binary file"
    - "error while loading shared libraries"
    - 'version .[A-Z]+_[\d.]+'' not found'
    - "cannot open shared object file"
    - "System has not been booted with systemd"
    - "Illegal instruction"
    - "unsupported locale setting"
    - "line 1: syntax error near unexpected token .(?:<|newline)"
    - "requires a newer version of (?:glibc|the kernel)|FATAL: kernel too old"
  examples:
    - "./oc: /lib64/libc.so.6: version `GLIBC_2.34' not found (required by ./oc)"
  counterexamples:
    - "ELF 64-bit LSB executable"

- id: kernel-module-missing
  category: package
  action: stop
  weight: 70
  summary: The running kernel lacks a module.
  fix: >-
    Install the kernel's extra modules, or reboot if the kernel was updated. Newer kernels have renamed some, such as
    nf_conntrack_ipv4.
  match:
    - 'modprobe: FATAL: Module \S+ not found'
  unless:
    - '\bWARNING\b'
  examples:
    - "modprobe: FATAL: Module ip_vs not found in directory /lib/modules/5.14.0"
  counterexamples:
    - "modprobe ip_vs"

- id: python-library-missing
  category: tooling
  action: stop
  weight: 72
  summary: A Python library is missing, or does not fit the Python in use.
  fix: >-
    Install it for the interpreter that runs the failing code. In Ansible that is ansible_python_interpreter on the
    target.
  match:
    - "Failed to import the required Python library"
    - "No module named"
    - "ImportError: "
    - "cannot import name"
    - "python bindings .*(?:aren't|are not) installed"
    - '(?:requires|need to install) (?:the )?(?:python.?)?"?(?:netaddr|jmespath|passlib|lxml|dnspython|pyOpenSSL|docker-py)'
    - "Python 2 (?:bindings for rpm|yum module) (?:is|are) needed"
    - "Could not import (?:python modules|the dnf python)"
    - 'pkg_resources\.(?:DistributionNotFound|VersionConflict|ContextualVersionConflict)'
    - 'module ''[\w.]+'' has no attribute|''module'' object has no attribute'
    - "python.* (?:module|library|package) (?:is required|is not installed|must be installed)"
    - "Failed to import docker"
    - '''[A-Z]\w+'' object has no attribute'
    - "got an unexpected keyword argument"
    - "(?:module|library|package) is not importable"
    - "filter requires (?:python|the )"
    - 'requires python\S* \S+ (?:to )?be installed'
    - '(?:needs|must have|need) (?:the )?python\S* \S*\s?(?:module|library|bindings|package)'
    - "is required for this module"
    - 'This module requires (?:the )?\S+ (?:Python |python )?(?:client|library|module|package)'
    - 'python3?-\S+ (?:is required|must be installed|is missing)'
    - 'Missing required ''?\S+''? (?:module|library)'
    - 'Not supported URL scheme http\+docker'
    - "Could not find imported module support code|Python Module not found: "
    - "Can(?:not|'t) detect (?:any of )?the required Python librar"
    - '\b(?:openshift|kubernetes|cryptography|jinja2|pyyaml|boto3|netaddr|openstacksdk|requests) ?>= ?[\d.]+ is required'
    - "python modules? (?:is|are) required"
    - 'python3?-\S+ (?:rpm |package )?(?:must|needs to) be installed|Python \w+ is not present'
    - "is not installed, try 'pip"
  examples:
    - "ModuleNotFoundError: No module named 'netaddr'"
    - "python-passlib rpm must be installed on control host"
  counterexamples:
    - "import netaddr"

- id: program-crashed
  category: tooling
  action: unclear
  weight: 31
  summary: A program crashed.
  fix: Search its project's bug reports for the quoted line, and try a later release.
  match:
    - "panic: runtime error"
    - "Segmentation fault|SIGSEGV"
    - '\b(?:AttributeError|TypeError|KeyError|NameError|IndexError|SyntaxError|Unicode(?:De|En)codeError|UnboundLocalError): '
    - "Plugin did not respond|The plugin encountered an error, and failed to respond"
    - "Unexpected Exception(?:, this is probably a bug|:)"
    - "RepresenterError: |RecursionError: |NotImplementedError|DBusException: "
  examples:
    - "panic: runtime error: index out of range [0] with length 0"
  counterexamples:
    - "recovered from an error"

- id: program-segfaulted
  category: tooling
  action: unclear
  weight: 48
  summary: A program that a script called was killed by a fault of its own.
  fix: Run the quoted command by hand, and try another build of that program.
  match:
    - 'line \d+: \d+ (?:Segmentation fault|Bus error|Aborted)'
  examples:
    - "./install.sh: line 12: 4920 Segmentation fault udevadm settle"
  counterexamples:
    - "line 12: done"

- id: libvirt-unusable
  category: tooling
  action: stop
  weight: 64
  summary: libvirt cannot be reached, or lacks a pool or network.
  fix: Check `virsh -c qemu:///system list`, that libvirtd runs, and that the default pool and the bridges exist.
  match:
    - 'Failed to connect socket to ''\S*(?:libvirt|virtqemud)'
    - "failed to (?:connect to|dial) (?:the hypervisor|libvirt)"
    - "Storage pool not found|can't find storage pool"
    - "Network not found: no network with matching"
    - "no connection driver available"
    - "could not list libvirt"
    - "unable to find any master var store|Unable to find any firmware"
    - "unsupported configuration: "
    - 'Cannot (?:check|find) QEMU binary|Emulator ''\S+ does not support'
    - 'unable to connect to server at ''\S+:1650?\d+'''
  examples:
    - "error: Failed to connect socket to '/var/run/libvirt/libvirt-sock': No such file or directory"
  counterexamples:
    - "Connected to qemu:///system"

- id: download-missing
  category: config
  action: stop
  weight: 48
  summary: A download's URL is wrong, or its content is not what was expected.
  fix: Open the URL in the quoted line. Check the version in it, and the checksum.
  match:
    - "HTTP Error 404"
    - "The requested URL returned error: 404"
    - "ERROR 404: Not Found"
    - 'The checksum for \S+ did not match'
    - "(?:sha256|checksum) mismatch"
    - "bad status: 404"
    - "sha256sum: WARNING|checksum verification failed|[Cc]hecksum .* does not match"
    - "Status code was 404"
    - "Got HTTP code 404 instead of"
    - "Unable to find a checksum for file"
    - 'status: 404 Not Found|The requested URL \S+ was not found on this server'
    - 'HTTP status client error \(404|fetch of \S+ failed with status 404'
    - "Couldn't find remote ref"
  unless:
    - "Trying other mirror|repodata/"
    - '/(?:healthz|readyz|livez)\b'
  examples:
    - "Request failed: HTTP Error 404: Not Found"
  counterexamples:
    - "HTTP 200 OK"
