description: NFS, SMB or iSCSI volumes of TrueNAS, Synology or a ZFS server
source: democratic-csi/democratic-csi v1.9.4
evidence: read
image: docker.io/democraticcsi/democratic-csi:v1.9.4
files:
  - {name: driver.yaml, description: "the driver's configuration, after one of the examples in its source"}
node:
  args:
    - --csi-mode=node
    - --csi-version=1.9.0
    - --csi-name=org.democratic-csi.{name}
    - --driver-config-file={configDir}/driver.yaml
    - --server-socket={socket}
  env: {CSI_NODE_ID: "{node}"}
  # The image's iscsiadm and multipath run the host's, under chroot /host.
  mounts: ["{configDir}:{configDir}:ro", "/:/host:rslave", "/run/udev:/run/udev:ro"]
  engineArgs: [--ipc=host]
controller:
  args:
    - --csi-mode=controller
    - --csi-version=1.9.0
    - --csi-name=org.democratic-csi.{name}
    - --driver-config-file={configDir}/driver.yaml
    - --server-socket={socket}
  mounts: ["{configDir}:{configDir}:ro"]
settings:
  # It has no attach step.
  detachFences: false
class: {}
notes:
  - For iSCSI, the host needs iscsiadm and a running iscsid.
