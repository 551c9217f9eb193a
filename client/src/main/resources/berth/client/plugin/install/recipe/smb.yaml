description: Folders of an SMB share
source: kubernetes-csi/csi-driver-smb v1.20.3
evidence: read
image: registry.k8s.io/sig-storage/smbplugin:v1.20.3
variables:
  - {name: source, description: "the share, as //server/share"}
plugin:
  args: ["--endpoint={endpoint}", "--nodeid={node}"]
settings:
  # A clone is a copy, made within the call.
  timeouts: {CreateVolume: 1h}
  # It has no attach step.
  detachFences: false
class:
  parameters: {source: "{source}"}
  # The driver's own example has noserverino, against corruption.
  mountFlags: [dir_mode=0777, file_mode=0777, noperm, mfsymlinks, cache=strict, noserverino]
  # Without secrets, the driver makes no folder for a volume, and all volumes are the whole share.
  secretsRef: "{name}"
notes:
  - Each worker needs the files username and password in the folder {name} of its secrets-dir.
  - A volume's size is not enforced.
