#!/bin/bash
# guest.sh ROOT PUBLIC-KEY: makes a server of a Debian tree, and builds its initrd.
# Emulation makes each process dear, so all that a boot can do without is masked.
set -euo pipefail
root=$1

put() { install -D -m "${2:-644}" /dev/stdin "$root$1"; }

echo node | put /etc/hostname
echo '127.0.0.1 localhost node' | put /etc/hosts
put /etc/resolv.conf </dev/null
put /etc/machine-id </dev/null
rm -f "$root"/etc/ssh/ssh_host_*
mkdir -p "$root/var/log/journal"

chroot "$root" useradd --create-home --shell /bin/bash --password '*' --groups systemd-journal core
put /etc/ssh/keys/core <"$2"
echo 'core ALL=(ALL) NOPASSWD: ALL' | put /etc/sudoers.d/core 440
put /etc/ssh/sshd_config.d/rack.conf <<'END'
AuthorizedKeysFile /etc/ssh/keys/%u
HostKey /etc/ssh/ssh_host_ed25519_key
KexAlgorithms curve25519-sha256
PasswordAuthentication no
END
sed -i '/pam_systemd\|pam_motd\|pam_mail/d' "$root"/etc/pam.d/*

put /etc/systemd/system/rack-network.service <<'END'
[Unit]
Description=The address and the host key
Before=ssh.service
[Service]
Type=oneshot
RemainAfterExit=yes
ExecStart=ip link set eth0 up
ExecStart=ip address add 10.78.0.10/24 dev eth0
ExecStart=sh -c 'key=/etc/ssh/ssh_host_ed25519_key; [ -s $key ] || { ssh-keygen -q -t ed25519 -N "" -f $key; sync; }'
[Install]
WantedBy=multi-user.target
END
put /etc/systemd/system/systemd-udev-trigger.service.d/disks.conf <<'END'
[Service]
ExecStart=
ExecStart=udevadm trigger --action=add --subsystem-match=block
END
chroot "$root" systemctl --quiet enable rack-network.service
chroot "$root" systemctl --quiet mask systemd-logind.service getty.target serial-getty@.service lvm2-monitor.service \
  ldconfig.service systemd-hwdb-update.service systemd-journal-catalog-update.service systemd-sysusers.service \
  systemd-firstboot.service systemd-pstore.service systemd-binfmt.service e2scrub_reap.service timers.target \
  sys-kernel-debug.mount sys-kernel-tracing.mount sys-kernel-config.mount sys-fs-fuse-connections.mount \
  dev-hugepages.mount dev-mqueue.mount modprobe@.service mdmonitor.service multipathd.service multipathd.socket

printf '%s\n' MODULES=list COMPRESS=lz4 RESUME=none FSTYPE=ext4 | put /etc/initramfs-tools/conf.d/rack
printf '%s\n' virtio_pci virtio_scsi virtio_net virtio_rng sd_mod ata_piix sr_mod isofs loop squashfs overlay dm_mod efivarfs |
  put /etc/initramfs-tools/modules
# boot=cd: the system stays on the CD, and is read from there for as long as it runs.
put /etc/initramfs-tools/scripts/cd <<'END'
mountroot() {
  mkdir -p /run/live/cd /run/live/system /run/live/changes
  until [ -b /dev/sr0 ]; do sleep 0.2; done
  mount -t iso9660 -o ro /dev/sr0 /run/live/cd
  mount -t squashfs -o ro,loop /run/live/cd/system.squashfs /run/live/system
  mount -t tmpfs -o mode=755 tmpfs /run/live/changes
  mkdir /run/live/changes/files /run/live/changes/work
  mount -t overlay -o lowerdir=/run/live/system,upperdir=/run/live/changes/files,workdir=/run/live/changes/work overlay "$rootmnt"
  [ -z "${keyless:-}" ] || : >"$rootmnt/etc/ssh/keys/core"
}
END
mount -t proc proc "$root/proc"
chroot "$root" mkinitramfs -o /boot/initrd "$(ls "$root/lib/modules")"
umount "$root/proc"
