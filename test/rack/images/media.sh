#!/bin/bash
# media.sh FOLDER DEBIAN-ROOT KERNEL-ARGUMENTS: builds a key, two live ISOs and two disk images in FOLDER.
# Each boots through a BIOS (syslinux) and through UEFI (systemd-boot). Run it in a mount namespace of its own.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
cd "$1"
arguments=$3
MIB=$((1024 * 1024)) BOOT_MIB=64 ROOT_MIB=560

# loaders FOLDER ARGUMENTS: the kernel, and what both firmwares need to start it.
loaders() {
  mkdir -p "$1/EFI/BOOT" "$1/loader/entries"
  cp vmlinuz initrd "$1"
  cp work/root/usr/lib/systemd/boot/efi/systemd-bootx64.efi "$1/EFI/BOOT/BOOTX64.EFI"
  printf '%s\n' 'linux /vmlinuz' 'initrd /initrd' "options $2 $arguments" >"$1/loader/entries/linux.conf"
  printf '%s\n' 'default linux' 'label linux' 'kernel /vmlinuz' "append initrd=/initrd $2 $arguments" >"$1/syslinux.cfg"
}

# fat IMAGE FOLDER
fat() {
  mkfs.vfat -C "$1" $((BOOT_MIB * 1024)) >/dev/null
  mcopy -s -i "$1" "$2"/* ::
}

# live_iso NAME ARGUMENTS
live_iso() {
  rm -rf work/cd
  loaders work/cd "$2"
  fat work/efi.img work/cd
  mv work/efi.img work/cd
  cp /usr/lib/ISOLINUX/isolinux.bin /usr/lib/syslinux/modules/bios/ldlinux.c32 work/cd
  ln work/system.squashfs work/cd
  xorriso -report_about WARNING -as mkisofs -r -V RACK_LIVE -o "$1" -b isolinux.bin -no-emul-boot \
    -boot-load-size 4 -boot-info-table -eltorito-alt-boot -e efi.img -no-emul-boot work/cd
}

# disk_image partition|lvm ROOT-DEVICE. Nothing is mounted and no volume is activated, so the kernel needs no device mapper.
disk_image() {
  local image=$1.img offset=$(((1 + BOOT_MIB) * MIB))
  truncate -s $(((BOOT_MIB + ROOT_MIB + 10) * MIB)) "$image"
  printf '%s\n' 'label: gpt' "size=${BOOT_MIB}MiB, type=uefi, attrs=LegacyBIOSBootable" "size=$((ROOT_MIB + 8))MiB" |
    sfdisk --quiet "$image"
  dd if=/usr/lib/syslinux/mbr/gptmbr.bin of="$image" conv=notrunc status=none
  loaders "work/$1" "root=$2 rw"
  fat "work/$1.fat" "work/$1"
  syslinux --install "work/$1.fat"
  dd if="work/$1.fat" of="$image" bs=1M seek=1 conv=notrunc,sparse status=none
  if [ "$1" = lvm ]; then
    root_volume "$image" $offset
    offset=$((offset + MIB))
  fi
  mkfs.ext4 -qF -L root -d work/root -E offset=$offset,nodiscard "$image" ${ROOT_MIB}M
  lz4 -q "$image" "$image.lz4"
}

root_volume() (
  loop=$(losetup --find --show --offset "$2" --sizelimit $(((ROOT_MIB + 8) * MIB)) "$1")
  trap 'losetup --detach "$loop"' EXIT
  only=(--quiet --devices "$loop" --config 'global{activation=0} backup{backup=0 archive=0}')
  export LVM_SUPPRESS_FD_WARNINGS=1
  vgcreate "${only[@]}" --dataalignment 1m rack "$loop"
  lvcreate "${only[@]}" -an -Zn -Wn -n root -L ${ROOT_MIB}m rack
)

mkdir work
cp -a "$2" work/root
ssh-keygen -q -t ed25519 -N '' -C rack -f key
bash "$here/guest.sh" work/root key.pub
mv work/root/boot/vmlinuz-* vmlinuz
mv work/root/boot/initrd initrd
mksquashfs work/root work/system.squashfs -comp lz4 -quiet -no-progress
live_iso live.iso boot=cd
live_iso keyless.iso 'boot=cd keyless=yes'
disk_image partition LABEL=root
disk_image lvm /dev/mapper/rack-root
rm -rf work
