# Describes disks, and writes nothing. It runs as root on the host, with bash, coreutils and util-linux only.
# Each output line is a subject, a key and values, separated by tabs. See inventory.ts.
export LC_ALL=C
set -u -o pipefail

SHARED_TYPES=gfs,gfs2,ocfs2,gpfs,VMFS,VMFS_volume_member

emit() {
  local IFS=$'\t'
  printf '%s\n' "${*//[$'\t\n']/ }"
}

number_of() {
  printf '%d:%d\n' "0x$(stat -L -c %t "$1")" "0x$(stat -L -c %T "$1")"
}

sys_of() {
  readlink -f "/sys/dev/block/$(number_of "$1")"
}

# The sysfs folders of a device and of all that is built on it: partitions, volumes, arrays. The outermost come first.
stack_of() {
  local entry
  for entry in "$1"/holders/*; do
    [ ! -e "$entry" ] || stack_of "$(readlink -f "$entry")"
  done
  for entry in "$1"/*/partition; do
    [ ! -e "$entry" ] || stack_of "${entry%/partition}"
  done
  echo "$1"
}

# Where a device's stack is mounted, the latest mount first. Btrfs shows its device only as the source.
mounts_of() {
  local entry members=" " number source target
  for entry in $(stack_of "$(sys_of "$1")"); do members+="$(<"$entry/dev") "; done
  findmnt --raw --noheadings --nofsroot --output MAJ:MIN,TARGET,SOURCE | tac | while read -r number target source; do
    [ ! -b "$source" ] || number=$(number_of "$source")
    [[ $members != *" $number "* ]] || printf '%b\n' "$target"
  done
}

# "OFFSET LENGTH NAME" in bytes, from the table on the disk and from the one that the kernel still holds.
partitions_of() {
  local entry
  {
    partx --raw --noheadings --output START,SECTORS,NR "$1" 2>/dev/null
    for entry in "$(sys_of "$1")"/*/partition; do
      [ ! -e "$entry" ] || echo "$(<"${entry%/*}/start") $(<"${entry%/*}/size") $(<"$entry")"
    done
  } | sort -u -k1,1n -k2,2n | while read -r start sectors number; do
    echo "$((start * 512)) $((sectors * 512)) partition $number"
  done
}

# The same for logical volumes, active or not. LVM is shown only this one device.
volumes_of() {
  local entry node offset first extent start count name
  command -v pvs >/dev/null || return 0
  for entry in "$(sys_of "$1")" "$(sys_of "$1")"/*/partition; do
    entry=${entry%/partition}
    node=/dev/${entry##*/}
    [ -b "$node" ] && [ "$(blkid -p -o value -s TYPE "$node")" = LVM2_member ] || continue
    offset=$(($(cat "$entry/start" 2>/dev/null || echo 0) * 512))
    pvs --devices "$node" --readonly --segments --noheadings --units b --nosuffix \
      -o pe_start,vg_extent_size,pvseg_start,pvseg_size,lv_name "$node" 2>/dev/null |
      while read -r first extent start count name; do
        [ -z "$name" ] || echo "$((offset + first + start * extent)) $((count * extent)) volume $name"
      done
  done
}

# Every stretch of a disk that may start or end with a signature, the whole disk last. A damaged table may name
# stretches beyond the disk's end.
regions_of() {
  local size offset length name
  size=$(blockdev --getsize64 "$1")
  { volumes_of "$1"; partitions_of "$1"; } | while read -r offset length name; do
    ((offset + length <= size)) || length=$((size - offset))
    ((length <= 0)) || echo "$offset $length $name"
  done
  echo "0 $size disk"
}

# The types of signature in one region, a line each.
types_in() {
  local device=$1 offset=$2 length=$3 status=0
  blkid -p -o value -s TYPE -O "$offset" -S "$length" "$device" 2>/dev/null || status=$?
  if ((status == 8)); then
    echo "several filesystems"
    blkid -p -o value -s TYPE -n "$SHARED_TYPES" -O "$offset" -S "$length" "$device" 2>/dev/null
  fi
  ((offset > 0)) || wipefs --parsable "$device" | sed -n '/^#/!s/.*,//p'
  return 0
}

can_read() {
  dd if="$1" of=/dev/null bs=4096 count=1 iflag=direct status=none 2>/dev/null
}

serials_of() {
  lsblk -dno SERIAL "$1"
  lsblk -dno WWN "$1"
  cat "$(sys_of "$1")/serial" 2>/dev/null
  echo
}

describe() {
  local index=$1 device sys entry offset length name value
  [ -b "$2" ] || return 0
  device=$(readlink -f "$2")
  sys=$(sys_of "$device")
  emit "$index" device "$device"
  emit "$index" number "$(number_of "$device")"
  emit "$index" kind "$(lsblk --nodeps --noheadings --raw --output TYPE "$device")"
  serials_of "$device" | while read -r value; do emit "$index" serial "$value"; done
  can_read "$device" || return 0
  emit "$index" bytes "$(blockdev --getsize64 "$device")"
  emit "$index" readOnly "$(blockdev --getro "$device")"
  regions_of "$device" | while read -r offset length name; do
    types_in "$device" "$offset" "$length" | while read -r value; do emit "$index" signature "$value" "$name"; done
  done
  for entry in $(stack_of "$sys"); do
    [ -d "$entry/dm" ] || [ -d "$entry/md" ] || continue
    value=$(blkid -p -o value -s TYPE "/dev/${entry##*/}") && emit "$index" signature "$value" "${entry##*/}"
  done
  partx --raw --noheadings --output TYPE "$device" 2>/dev/null | while read -r value; do
    emit "$index" partitionType "$value"
  done || emit "$index" unreadTable "$(blkid -p -o value -s PTTYPE "$device")"
  mounts_of "$device" | while IFS= read -r value; do emit "$index" mount "$value"; done
}

# Every disk of the host, listed or not: its serials, its partitions' ids, and whether a filesystem is labelled "boot".
describe_host() {
  local device kind wwn entry stack offset length name
  lsblk --nodeps --noheadings --raw --paths --output NAME,TYPE,WWN | while read -r device kind wwn; do
    # An old cluster's network volumes are not the host's disks, and reading one whose servers have gone never ends.
    case $device in /dev/rbd* | /dev/nbd* | /dev/drbd*) continue ;; esac
    [ "$kind" != rom ] && [ -b "$device" ] && can_read "$device" || continue
    stack=$(for entry in $(stack_of "$(sys_of "$device")"); do printf '%s ' "$(<"$entry/dev")"; done)
    emit host disk "$device" "$stack" "$wwn" "$(partx --raw --noheadings --output UUID "$device" 2>/dev/null)"
    serials_of "$device" | while read -r name; do emit host serial "$device" "$name"; done
    { partitions_of "$device"; echo "0 $(blockdev --getsize64 "$device") disk"; } | while read -r offset length name; do
      [ "$(blkid -p -o value -s LABEL -O "$offset" -S "$length" "$device")" != boot ] || emit host bootLabel "$device"
    done
  done
}

inspect() {
  local tool path index=0
  for tool in blkid blockdev dd findmnt fsfreeze lsblk partx wipefs; do
    command -v "$tool" >/dev/null || emit host lacks "$tool"
  done
  for path; do describe $((index++)) "$path"; done
  describe_host
  emit host end
}
