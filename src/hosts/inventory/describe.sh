# Lists a host's disks, network cards and firmware. It needs no root, and opens no disk. See from-host.ts.
export LC_ALL=C
exec 2>/dev/null

for link in /dev/disk/by-id/* /dev/disk/by-path/*; do
  [ ! -b "$link" ] || printf 'link\t%s\t%s\n' "$link" "$(readlink -f "$link")"
done
for card in /sys/class/net/*; do
  [ -e "$card/device" ] && [ ! -e "$card/device/physfn" ] || continue
  # A bond gives its members one address.
  printf 'nic\t%s\t%s\n' "${card##*/}" "$(cat "$card/bonding_slave/perm_hwaddr" || cat "$card/address")"
done
for fact in sys_vendor product_name bios_version; do
  printf '%s\t%s\n' "$fact" "$(cat "/sys/class/dmi/id/$fact")"
done
lsblk --pairs --bytes --output KNAME,TYPE,SIZE,SERIAL,WWN,MODEL,REV
