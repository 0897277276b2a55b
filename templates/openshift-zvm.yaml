# OpenShift on s390x guests under z/VM, which are IPLed from their virtual readers.
# Needs the release's kernel, initramfs.img and rootfs.img, from the URLs in `openshift-install coreos print-stream-json`,
# and ./zvm-guest, your site's own script (with s3270, tessia or vmur, say). It is called for all guests at once, so put
# `flock` around a punch that they share:
#   ./zvm-guest stop GUEST                        log the guest off
#   ./zvm-guest ipl GUEST KERNEL PARM INITRAMFS   purge the reader, punch the three files in that order, ipl 00c clear
version: 1
# Name the version that those three files are of. Without this line, the installer on PATH is used.
openshift: { release: stable }
# install-config.yaml, with platform none and architecture s390x. Each attempt works on a copy.
assets: ./config
ssh: { user: core }

# Each guest also has a line in guests.txt, with its address and its disk. guest.parm has what they share.
hosts:
  - { name: bootstrap, role: bootstrap, address: bootstrap.invalid }
  - { name: master-0, role: master, address: master-0.invalid }
  - { name: master-1, role: master, address: master-1.invalid }
  - { name: master-2, role: master, address: master-2.invalid }
  - { name: worker-0, role: worker, address: worker-0.invalid }
  - { name: worker-1, role: worker, address: worker-1.invalid }

prepare:
  - openshift-install: create ignition-configs
  - serve:
      files:
        - rootfs.img
        - ${RERACK_WORK_DIR}/bootstrap.ign
        - ${RERACK_WORK_DIR}/master.ign
        - ${RERACK_WORK_DIR}/worker.ign
  - name: Write the parameter files
    command: sh write-parm-files.sh guest.parm guests.txt

# There is no wipe: the install formats each guest's disk.
cleanup:
  - name: Stop the old cluster
    command: ./zvm-guest stop ${RERACK_HOST}
    forEach: all

steps:
  - name: IPL the guests
    command: ./zvm-guest ipl ${RERACK_HOST} kernel ${RERACK_WORK_DIR}/${RERACK_HOST}.parm initramfs.img
    forEach: all
    reinstalls: all
  - openshift-install: wait-for bootstrap-complete
  - name: Stop the bootstrap guest
    command: ./zvm-guest stop ${RERACK_HOST}
    forEach: bootstrap
  - approve-csrs: { hosts: all }
  - openshift-install: wait-for install-complete
  - cluster-health: { stableFor: 2m }

retry: { attempts: 3 }
