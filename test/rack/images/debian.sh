#!/bin/bash
# debian.sh FOLDER: installs the guest's packages into FOLDER/root.
set -euo pipefail

packages=(
  linux-image-cloud-amd64 initramfs-tools busybox kmod lz4 systemd systemd-sysv systemd-boot-efi udev
  openssh-server sudo iproute2 procps curl python3 lvm2 mdadm e2fsprogs xfsprogs fdisk efibootmgr
  cryptsetup-bin multipath-tools kpartx bcache-tools
)
mmdebstrap --variant=essential --architectures=amd64 --include="${packages[*]}" \
  --aptopt='Acquire::Retries "3"' \
  --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/man/*' \
  --dpkgopt='path-exclude=/usr/share/locale/*' \
  --essential-hook='chroot "$1" dpkg-divert --local --rename /usr/sbin/update-initramfs' \
  --essential-hook='ln -s /bin/true "$1/usr/sbin/update-initramfs"' \
  bookworm "$1/root"
