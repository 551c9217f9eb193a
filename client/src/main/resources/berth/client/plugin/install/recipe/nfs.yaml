description: Folders of an NFS export
source: kubernetes-csi/csi-driver-nfs v4.13.4
evidence: run
image: registry.k8s.io/sig-storage/nfsplugin:v4.13.4
variables:
  - {name: server, description: the NFS server's name or address}
  - {name: share, description: the exported path}
plugin:
  args: ["--endpoint={endpoint}", "--nodeid={node}"]
settings:
  # A snapshot is a tar archive and a clone is a copy, both made within the call.
  timeouts: {CreateSnapshot: 1h, CreateVolume: 1h}
  # It has no attach step.
  detachFences: false
class:
  parameters: {server: "{server}", share: "{share}"}
  mountFlags: [nfsvers=4.1]
notes:
  - A volume's size is not enforced.
