- id: disk-full
  category: disk
  action: stop
  weight: 82
  watch: lasting
  summary: A file system is full, or too small.
  fix: Find it with `df -h` and `df -i` on that host. Free space, or give it a larger disk.
  match:
    - "no space left on device"
    - "Disk quota exceeded"
    - "not enough (?:free )?(?:disk )?space"
    - "insufficient (?:free )?(?:disk )?space"
    - "Available disk space in .* is below"
    - 'needs \d+ ?[KMG]B (?:more space )?on the \S+ filesystem'
    - "more space needed on the"
    - "don't have enough free space"
    - "disk space required for etcd backup"
    - "has insufficient free (?:space|extents)"
    - 'Thin Pool has \d+ free data blocks which is less than'
    - 'thinpool \w+ usage percentage \S+ is higher'
    - "node was low on resource: ephemeral-storage"
    - '(?:condition: \[|NodeHas|KubeletHas)DiskPressure'
    - "(?:root )?disk (?:size )?(?:is too small|is less than|must be at least)"
    - "Disk is too small"
    - "minimum (?:required )?(?:root )?disk size"
    - "Insufficient disk size|disk size .* (?:below|less than|smaller than|does not meet)"
    - "failed to garbage collect required amount of images"
    - "ENOSPC"
    - "min-free-space-(?:percent|size) .*would be exceeded"
    - "Root partition is too small"
    - 'Disk with minimum size \S+ not found'
    - 'must evict pod\(s\) to reclaim (?:ephemeral-storage|nodefs|imagefs)'
    - "does not have enough (?:free |available )?(?:disk )?space"
    - "No usable temporary directory found in"
    - '(?:space|size|disk)\b.{0,60}\bis below (?:the )?minimum (?:required|recommended) (?:space|size)'
    - '\d NodeOutOfDisk|NodeUnderDiskPressure|had taint \{node\.kubernetes\.io/disk-pressure'
    - 'At least \d+ ?[KMG]B more space needed|Insufficient space in download directory'
    - "not enough (?:room|storage)|Insufficient capacity on each|is too small (?:for|to hold) the image|disk is smaller than"
    - '\[Errno (?:28|122)\]|\(os error 28\)'
    - "Failed to allocate new volume: No space"
  unless:
    - "inotify|failed to watch|/sys/fs/cgroup"
  examples:
    - "write /var/tmp/storage1/2: no space left on device"
    - "FileNotFoundError: [Errno 2] No usable temporary directory found in ['/tmp']"
  counterexamples:
    - "inotify_add_watch /sys/fs/cgroup: no space left on device"

- id: disk-missing
  category: disk
  action: stop
  weight: 76
  summary: The disk to install on, or to use, was not found.
  fix: >-
    List the disks with `lsblk -o NAME,SIZE,WWN,SERIAL` on that host, and correct the device name or rootDeviceHints.
    Check the RAID controller.
  match:
    - "No eligible disks were found"
    - "No suitable device was found for deployment"
    - "(?:root device hints|rootDeviceHints).*(?:not match|no (?:disk|device)|did not)"
    - "No disks? (?:found |were found )?match"
    - "(?:Requested )?installation disk .*(?:not part of|not found|is not eligible)"
    - '/dev/\S+ is not a block device'
    - '(?:opening|open|stat|accessing|Error|getting \w+ (?:of|for)) "?/dev/(?:sd|vd|nvme|xvd|disk|dasd|mapper)[^ ]*.*No such (?:file|device)'
    - 'Device "?/dev/\S+ (?:not found|does not exist|excluded by)'
    - '/dev/(?:sd|vd|nvme|xvd|disk|dasd)\S* (?:does not|doesn''t) exist'
    - 'special device \S+ does not exist'
    - "Timed out waiting for device (?:/dev/|dev-)"
    - 'Volume group "?\S+ not found'
    - "Volume groups not configured"
    - 'failed to wait on \w+ devs'
    - 'Device /dev/\S+ not found|device \S+ (?:is )?not (?:found|present) in (?:the )?(?:host|system|inventory)'
    - 'dracut-initqueue.*Warning: (?:Could not boot|/dev/\S+ does not exist)'
    - 'Unable to (?:find|locate) (?:a |the |any )?(?:root|boot|install\w*|target) (?:disk|device)'
    - "Could not (?:stat|find) device(?! driver)"
    - '/dev/(?:sd|vd|nvme)\S+ No medium found|No medium found \(os error'
    - 'Problem opening /dev/\S+ for reading! Error is 2'
    - 'lsblk: /dev/\S+ not a block device'
    - "No (?:valid|usable|available) (?:disks?|drives?|block devices?) (?:found|were found|detected)"
    - "Could not find (?:a |any )?(?:disk|drive) (?:with|matching)"
    - 'not found \(or ignored by filtering\)'
    - "System has 0 devices with a filesystem"
  examples:
    - "Error: opening /dev/sdb: No such file or directory (os error 2)"
  counterexamples:
    - "Installing to /dev/sdb"

- id: disk-faulty
  category: disk
  action: stop
  weight: 72
  summary: A disk or file system reports errors.
  fix: Read `dmesg` and `smartctl -a` on that host. Repair the file system or replace the disk.
  match:
    - "I/O error,? (?:on )?dev (?!sr|fd|loop)"
    - "Buffer I/O error on dev(?:ice)? (?!sr|fd|loop)"
    - "critical medium error"
    - "EXT4-fs error"
    - 'XFS \(\S+\): (?:Corruption|Metadata corruption|.*Shutting down filesystem)'
    - "Structure needs cleaning"
    - "Remounting filesystem read-only"
    - "wrong fs type, bad option, bad superblock"
    - '(?:write|read|sync|mkdir|open|writing)\b.*: input/output error'
    - 'systemd-fsck@\S+\.service(?:$|: Failed| loaded failed)'
    - "fsck failed with (?:exit status|error code)"
    - 'has unsupported feature\(s\)'
  examples:
    - "blk_update_request: I/O error, dev sda, sector 2048"
  counterexamples:
    - "blk_update_request: I/O error, dev sr0, sector 0"

- id: disk-too-slow
  category: disk
  action: stop
  weight: 60
  summary: The disk is too slow for etcd.
  fix: >-
    Measure with `fio --fdatasync=1`: the 99th percentile should be under 10 ms. Use an SSD, or turn on the controller's
    write cache.
  match:
    - "slow fdatasync"
    - 'sync duration of \S+ expected less than'
    - "disk speed measurement failed or was found to be insufficient"
    - "installation disk .*is not sufficient.*fdatasync"
    - "leader is overloaded likely from slow disk"
    - "etcd disk metrics exceeded known"
  examples:
    - '{"level":"warn","msg":"slow fdatasync","took":"4.2s"}'
  counterexamples:
    - "fdatasync took 2ms"

- id: volume-not-provided
  category: disk
  layer: rest
  action: stop
  weight: 44
  summary: A persistent volume could not be provided or mounted.
  fix: Run `oc describe pvc` for the claim, and check its storage class and the storage server.
  match:
    - "unbound (?:immediate )?PersistentVolumeClaims"
    - "no persistent volumes available for this claim"
    - "failed to provision volume with StorageClass"
    - 'mount\.nfs4?: '
    - "Read-only file system"
  unless:
    - "Cluster operator"
  examples:
    - "pod has unbound immediate PersistentVolumeClaims"
  counterexamples:
    - "Successfully provisioned volume pvc-1"

- id: disk-in-use
  category: disk
  action: stop
  weight: 97
  summary: The disk to install on is the one that the host is running from, or is mounted.
  fix: Boot the live image and install from there, or name another disk.
  match:
    - '/dev/\S+ mounted on /'
    - '/dev/\S+ is mounted; will not make'
    - 'Partitions in use on /dev/\S+ .*mounted on /'
  needs:
    - "Partitions in use on|will not make a filesystem"
  examples:
    - |-
      Partitions in use on /dev/sda:
          /dev/sda4 mounted on /sysroot
      Error: checking for exclusive access to /dev/sda
  counterexamples:
    - "/dev/sda4 mounted on /sysroot"
