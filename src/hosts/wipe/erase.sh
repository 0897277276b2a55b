# Erases the disks that it is given, and no others. It follows inspect.sh, whose functions it uses.
# It zeroes by offset through the whole disk, which reaches partitions, arrays and volumes that the kernel does not run.

MIB=$((1024 * 1024))
devices=() numbers=() roles=() stretches=()

# add_disk DEVICE NUMBER system|data "OFFSET+LENGTH ...". The running system's disks come last.
add_disk() {
  devices+=("$1") numbers+=("$2") roles+=("$3") stretches+=("$4")
}

give_up() {
  emit host problem "$*"
  exit 1
}

# udev watches a disk's node. Whenever that is closed after it was open for writing, udev starts the arrays and volumes
# that it finds there. So all such opening goes through a node of our own, which this points at a device's sysfs folder.
NODE=/dev/.rerack-wipe-$$
point_node_at() {
  local number
  number=$(<"$1/dev")
  rm -f "$NODE"
  mknod -m 600 "$NODE" b "${number%:*}" "${number#*:}" || give_up "no device node can be made in /dev"
}

# Stopping an array or a cache has udev look at its members, and start it again. udev passes over a disk that is locked.
locks=()
hold_off_udev() {
  local device lock
  for device in "${devices[@]}"; do
    exec {lock}<"$device"
    locks+=("$lock")
    flock --wait 30 "$lock" || give_up "$device is locked by another program"
  done
}

let_udev_in() {
  local lock
  for lock in "${locks[@]}"; do exec {lock}<&-; done
}

is_multipath() {
  [ -d "$1/dm" ] && [[ $(<"$1/dm/uuid") == mpath-* ]]
}

# A path of a multipath disk belongs to its map for good, so the map stands for it.
base_of() {
  local own entry
  own=$(sys_of "$1")
  for entry in "$own"/holders/*; do
    ! is_multipath "$entry" || own=$(readlink -f "$entry")
  done
  echo "$own"
}

# The arrays and mappings that run on a disk.
layers_of() {
  local base entry
  base=$(base_of "$1")
  for entry in $(stack_of "$base"); do
    [ "$entry" = "$base" ] || [ -e "$entry/partition" ] || echo "$entry"
  done
}

# Mappings are only taken down. vgremove would rewrite the metadata on a group's other disks, which may not be listed.
release() {
  local device=$1 target entry
  mounts_of "$device" | while IFS= read -r target; do umount "$target"; done
  for entry in $(stack_of "$(sys_of "$device")"); do
    ! grep -q "^/dev/${entry##*/} " /proc/swaps || swapoff "/dev/${entry##*/}"
  done
  for entry in $(layers_of "$device"); do
    [ ! -d "$entry/dm" ] || dmsetup remove --retry "$(<"$entry/dm/name")"
    [ ! -d "$entry/md" ] || mdadm --quiet --stop "/dev/${entry##*/}"
    [[ ${entry##*/} != bcache* ]] || stop_bcache "$entry/bcache/stop"
  done
  for entry in $(stack_of "$(sys_of "$device")"); do
    [ ! -e "$entry/bcache/set" ] || stop_bcache "$entry/bcache/set/stop"
    [ ! -e "$entry/bcache/stop" ] || stop_bcache "$entry/bcache/stop"
  done
}

# bcache lets go in its own time.
stop_bcache() {
  local tries
  echo 1 >"$1"
  for tries in {1..20}; do [ ! -e "$1" ] || sleep 0.5; done
  sleep 1
}

# "PID MODE PATH" for what each process has open or stands in. No link is followed, which a dead NFS server would hang.
open_files() {
  ls -l --quoting-style=literal /proc/[0-9]*/{cwd,exe,fd} 2>/dev/null | sed -nE '
    s|^l.* /proc/([0-9]+)/[a-z]+ -> |\1 r- |p
    \|^/proc/([0-9]+)/fd:$| { s//\1/; h }
    /^l(..).* [0-9]+ -> \// { s//\1 \//; G; s/(.*)\n(.*)/\2 \1/p }'
}

nodes_of() {
  local entry
  for entry in $(stack_of "$(sys_of "$1")"); do
    echo "/dev/${entry##*/}"
    [ ! -d "$entry/dm" ] || echo "/dev/mapper/$(<"$entry/dm/name")"
  done
}

# The ids of the processes that have a disk open in this mode. multipathd keeps all paths open, and writes nothing.
openers_of() {
  local nodes pid mode path
  nodes=$'\n'$(nodes_of "$1")$'\n'
  open_files | grep -E "^[0-9]+ $2 /dev/" | while read -r pid mode path; do
    [[ $nodes != *$'\n'$path$'\n'* ]] || grep -qsx multipathd "/proc/$pid/comm" || echo "$pid"
  done
}

# wipefs asks the kernel for exclusive use, even when it is to change nothing. A process may write without asking for that.
is_free() {
  point_node_at "$(base_of "$1")"
  [ -z "$(layers_of "$1")" ] && wipefs --all --no-act "$NODE" >/dev/null 2>&1 && [ -z "$(openers_of "$1" .w)" ]
}

name_processes() {
  local pid unit names=()
  for pid in $(sort -nu); do
    unit=$(sed -nE 's|.*/([^/]+\.(service\|scope))(/.*)?$|, \1|p' "/proc/$pid/cgroup" | sed -n 1p)
    ((${#names[@]} < 5)) || { names+=("and more,"); break; }
    names+=("$(cat "/proc/$pid/comm") (pid $pid$unit),")
  done
  unit=${names[*]:-}
  echo "${unit%,}"
} 2>/dev/null

# What keeps a disk in use, a line each.
holders_of() {
  local device=$1 mounts target pid mode path entry names
  mounts=$(mounts_of "$device")
  mounts_of "$device" | while IFS= read -r target; do
    names=$(open_files | grep -F " $target" | while read -r pid mode path; do
      [[ $path/ != "$target"/* ]] || echo "$pid"
    done | name_processes)
    echo "it is mounted at $target${names:+, which is held by $names}"
  done
  names=$(openers_of "$device" .. | name_processes)
  [ -z "$names" ] || echo "it is open in $names"
  for entry in $(stack_of "$(sys_of "$device")"); do
    ! grep -q "^/dev/${entry##*/} " /proc/swaps || echo "/dev/${entry##*/} is swap that cannot be switched off"
    [ -z "$mounts" ] || continue
    # As in a container, which has mounts of its own.
    names=$(grep -lsE "^[0-9]+ [0-9]+ $(<"$entry/dev") " /proc/[0-9]*/mountinfo | tr -dc '0-9\n' | name_processes)
    [ -z "$names" ] || echo "it is mounted in the namespace of $names"
  done
  { nodes_of "$device"; [ -z "$mounts" ] || echo "$mounts"; } | while IFS= read -r target; do
    for entry in /sys/block/loop*/loop/backing_file; do
      [ -e "$entry" ] && [[ $(<"$entry")/ == "$target"/* ]] && path=${entry%/loop/*} && echo "it backs /dev/${path##*/}"
    done
  done
}

free_or_give_up() {
  local complaints holders
  complaints=$(release "$1" 2>&1)
  ! is_free "$1" || return 0
  let_udev_in
  holders=$(holders_of "$1")
  holders=${holders:-${complaints%%$'\n'*}}
  holders=${holders:-the kernel holds it, as for a ZFS pool or a lazily unmounted filesystem}
  give_up "$1 is in use: ${holders//$'\n'/; }"
}

# A filesystem that stays mounted would write its superblock back, and so would an array as it turns clean or tidies its bitmap.
silence() {
  local target entry
  mounts_of "$1" | while IFS= read -r target; do fsfreeze --freeze "$target"; done
  for entry in $(layers_of "$1"); do
    [ -d "$entry/md" ] || continue
    echo frozen >"$entry/md/sync_action"
    echo none >"$entry/md/bitmap/location"
    sleep 1
  done
} 2>/dev/null

# Both go past the page cache where they can. The kernel refuses that for a filesystem that is mounted from the whole disk.
zero() {
  local write=(dd if=/dev/zero of="$NODE" bs=$MIB seek="${2%+*}" count="${2#*+}" iflag=count_bytes conv=nocreat,notrunc,fsync status=none) said
  "${write[@]}" oflag=seek_bytes,direct 2>/dev/null || said=$("${write[@]}" oflag=seek_bytes 2>&1) || give_up "cannot write to $1 ($said)"
}

verify() {
  local read=(dd if="$1" bs=$MIB skip="${2%+*}" count="${2#*+}" status=none) left
  left=$({ "${read[@]}" iflag=skip_bytes,count_bytes,direct 2>/dev/null || "${read[@]}" iflag=skip_bytes,count_bytes; } | tr -d '\0' | wc -c) ||
    give_up "$1 cannot be read back at byte ${2%+*}"
  [ "$left" = 0 ] || give_up "$1 still holds data after byte ${2%+*}, where zeros were written"
}

# erase BOOT-ID [UPTIME]: the boot that was seen when the disks were checked, and the latest time to start.
erase() {
  local index device stretch now ends_system=false
  [ "$(</proc/sys/kernel/random/boot_id)" = "$1" ] || give_up "the host has rebooted since its disks were checked"
  read -r now _ </proc/uptime
  [ -z "${2:-}" ] || [ "${now%.*}" -lt "$2" ] || give_up "the order came so late that the lock on the host may have lapsed"
  for index in "${!devices[@]}"; do
    device=${devices[index]}
    [ -b "$device" ] && [ "$(number_of "$device")" = "${numbers[index]}" ] || give_up "$device has changed since it was checked"
    [ "${roles[index]}" != system ] || ends_system=true
  done
  # Once the system's own disk is blank, only programs that are already in memory can be started.
  try_tools || give_up "its programs can no longer be started"
  trap 'rm -f "$NODE"' EXIT
  udevadm settle --timeout=30 2>/dev/null
  hold_off_udev
  for index in "${!devices[@]}"; do
    [ "${roles[index]}" = data ] || continue
    # What holds a disk open does not matter if the whole system is about to go.
    if $ends_system; then release "${devices[index]}"; else free_or_give_up "${devices[index]}"; fi
  done
  # All of them first, since an array or a volume may span several.
  for device in "${devices[@]}"; do silence "$device"; done
  for index in "${!devices[@]}"; do
    device=${devices[index]}
    point_node_at "$(sys_of "$device")"
    for stretch in ${stretches[index]}; do zero "$device" "$stretch"; done
    blockdev --flushbufs "$device"
    for stretch in ${stretches[index]}; do verify "$device" "$stretch"; done
    partx --delete "$device" 2>/dev/null
    $ends_system || is_free "$device" || give_up "$device was taken into use while it was wiped" $(layers_of "$device" | sed 's|.*/|by |')
    emit host wiped "$device"
  done
  let_udev_in
  # udev's links and its database still tell of what was there.
  $ends_system || for device in "${devices[@]}"; do echo change >"$(sys_of "$device")/uevent"; done 2>/dev/null
}
