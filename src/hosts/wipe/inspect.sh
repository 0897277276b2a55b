# Describes disks, and writes nothing. It runs as root on the host, with bash, coreutils, util-linux, grep and sed.
# Each output line is a subject, a key and values, separated by tabs. See inventory.ts.
export LC_ALL=C
set -u -o pipefail

exec 3>&1

SHARED_TYPES=gfs,gfs2,ocfs2,gpfs,VMFS,VMFS_volume_member
TOOLS="base64 blkid blockdev cat dd findmnt flock fsfreeze grep ls lsblk mknod partx readlink rm sed sleep sort stat tr wc wipefs"

emit() {
  local IFS=$'\t'
  printf '%s\n' "${*//[$'\t\n']/ }" >&3
}

# probe "STATUSES" COMMAND...: any other status is reported, so that a probe which fails never passes for an empty answer.
probe() {
  local answers=" $1 " status=0
  shift
  "$@" || status=$?
  [[ $answers == *" $status "* ]] || emit host failed "$1 exited with $status"
  return $status
}

# blkid gives 2 where it finds nothing, and 8 where it finds too much.
identify() {
  probe "0 2 8" blkid -p -o value "$@"
}

# Each is started, since a live system that has lost its ISO still shows its files. That also brings them into memory.
try_tools() {
  local tool
  for tool in $TOOLS; do
    "$tool" --version >/dev/null
    # Old ones refuse the option, with a lower status.
    (($? < 126)) || { emit host failed "$tool cannot be started"; return 1; }
  done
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
# tac would write a temporary file, which hangs on a frozen root and fails on a full one.
mounts_of() {
  local entry members=" " number source target
  for entry in $(stack_of "$(sys_of "$1")"); do members+="$(<"$entry/dev") "; done
  probe 0 findmnt --raw --noheadings --nofsroot --output MAJ:MIN,TARGET,SOURCE | while read -r number target source; do
    [ ! -b "$source" ] || number=$(number_of "$source")
    [[ $members != *" $number "* ]] || printf '%b\n' "$target"
  done | sed '1!G;h;$!d'
}

# "OFFSET LENGTH NUMBER" in bytes, from the table on the disk and from the one that the kernel still holds.
partitions_of() {
  local entry
  {
    probe "0 1" partx --raw --noheadings --output START,SECTORS,NR "$1" 2>/dev/null
    for entry in "$(sys_of "$1")"/*/partition; do
      [ ! -e "$entry" ] || echo "$(<"${entry%/*}/start") $(<"${entry%/*}/size") $(<"$entry")"
    done
  } | sort -u -k1,1n -k2,2n | while read -r start sectors number; do
    echo "$((start * 512)) $((sectors * 512)) $number"
  done
}

# It also drops what the page cache has of the disk, which writes through a partition or a volume leave stale.
list_partitions() {
  local offset length number
  blockdev --flushbufs "$1"
  partitions_of "$1" | while read -r offset length number; do emit "$1" partition "$offset" "$length" "$number"; done
}

# read_blocks DEVICE FIRST COUNT. A read that fails gives too few bytes.
read_blocks() {
  printf 'host\tread\t'
  dd if="$1" bs=4096 skip="$2" count="$3" iflag=direct status=none | probe 0 base64 --wrap=0
  echo
}

# name_signatures DEVICE OFFSET LENGTH NAME
name_signatures() {
  local type
  {
    identify -s TYPE -O "$2" -S "$3" "$1"
    if (($? == 8)); then
      echo "several filesystems"
      identify -s TYPE -n "$SHARED_TYPES" -O "$2" -S "$3" "$1"
    fi
    [ "$4" != disk ] || probe 0 wipefs --parsable "$1" | sed -n '/^#/!s/.*,//p'
  } | while read -r type; do [ -z "$type" ] || emit "$1" signature "$type" "$4"; done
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
  local index=$1 device sys entry value
  [ -b "$2" ] || return 0
  device=$(readlink -f "$2")
  sys=$(sys_of "$device")
  emit "$index" device "$device"
  emit "$index" number "$(number_of "$device")"
  emit "$index" kind "$(probe 0 lsblk --nodeps --noheadings --raw --output TYPE "$device")"
  serials_of "$device" | while read -r value; do emit "$index" serial "$value"; done
  can_read "$device" || return 0
  emit "$index" bytes "$(blockdev --getsize64 "$device")"
  emit "$index" readOnly "$(blockdev --getro "$device")"
  # Only the kernel can look into an open LUKS volume or a thin one.
  for entry in $(stack_of "$sys"); do
    [ -d "$entry/dm" ] || [ -d "$entry/md" ] || continue
    value=$(identify -s TYPE "/dev/${entry##*/}") && [ -n "$value" ] && emit "$index" signature "$value" "${entry##*/}"
  done
  partx --raw --noheadings --output TYPE "$device" 2>/dev/null | while read -r value; do
    emit "$index" partitionType "$value"
  done || emit "$index" unreadTable "$(identify -s PTTYPE "$device")"
  mounts_of "$device" | while IFS= read -r value; do emit "$index" mount "$value"; done
}

# Every disk of the host, listed or not: its serials, its partitions' ids, and whether a filesystem is labelled "boot".
describe_host() {
  local device kind wwn entry stack offset length name
  probe 0 lsblk --nodeps --noheadings --raw --paths --output NAME,TYPE,WWN | while read -r device kind wwn; do
    # An old cluster's network volumes are not the host's disks, and reading one whose servers have gone never ends.
    case $device in /dev/rbd* | /dev/nbd* | /dev/drbd*) continue ;; esac
    [ "$kind" != rom ] && [ -b "$device" ] && can_read "$device" || continue
    stack=$(for entry in $(stack_of "$(sys_of "$device")"); do printf '%s ' "$(<"$entry/dev")"; done)
    emit host disk "$device" "$stack" "$wwn" "$(partx --raw --noheadings --output UUID "$device" 2>/dev/null)"
    serials_of "$device" | while read -r name; do emit host serial "$device" "$name"; done
    { partitions_of "$device"; echo "0 $(blockdev --getsize64 "$device") disk"; } | while read -r offset length name; do
      [ "$(identify -s LABEL -O "$offset" -S "$length" "$device")" != boot ] || emit host bootLabel "$device"
    done
  done
}

inspect() {
  local path index=0
  try_tools || return
  for path; do describe $((index++)) "$path"; done
  describe_host
}
