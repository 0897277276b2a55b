# rerack with Ansible, ssh and ipmitool. In a checkout: npm run bundle && podman build -t rerack .
# Add your playbooks' collections, and whatever else your plans call, in an image of your own that starts from this one.
ARG BASE=docker.io/library/node:22-bookworm-slim
FROM ${BASE}

RUN apt-get update \
  && apt-get install -y --no-install-recommends \
    ansible-core ca-certificates ipmitool openssh-client openssl sshpass tini xz-utils \
  && rm -rf /var/lib/apt/lists/*

COPY package.json /opt/rerack/
COPY bin /opt/rerack/bin
COPY dist /opt/rerack/dist
COPY playbooks /opt/rerack/playbooks
COPY src /opt/rerack/src
COPY templates /opt/rerack/templates

# Group 0 may write, for OpenShift runs a pod under any id, in that group. `rerack manifest` mounts a plan at the path
# that it has on its author's machine, which may be below /root.
RUN ln -s /opt/rerack/bin/rerack.js /usr/local/bin/rerack \
  && chmod -R a+rX /opt/rerack \
  && chmod 755 /opt/rerack/bin/rerack.js /root \
  && useradd --uid 1001 --gid 0 --home-dir /home/rerack rerack \
  && install -d -o 1001 -g 0 -m 770 /home/rerack \
  && install -d -o 1001 -g 0 -m 2770 /var/lib/rerack

ENV HOME=/home/rerack RERACK_HOME=/var/lib/rerack LANG=C.UTF-8
USER 1001
WORKDIR /home/rerack
ENTRYPOINT ["tini", "--", "rerack"]
