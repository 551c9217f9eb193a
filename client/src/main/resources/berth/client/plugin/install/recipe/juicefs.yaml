description: Folders of a JuiceFS file system
source: juicedata/juicefs-csi-driver v0.32.4
evidence: read
image: docker.io/juicedata/juicefs-csi-driver:v0.32.4
# --by-process mounts without Kubernetes, and POD_NAME chooses the service.
node:
  args: ["--endpoint={endpoint}", "--nodeid={node}", --by-process=true]
  env: {POD_NAME: csi-node}
controller:
  args: ["--endpoint={endpoint}", "--nodeid={node}", --by-process=true]
  env: {POD_NAME: csi-controller}
  # It mounts the file system to delete a volume.
  privileged: true
settings:
  # It knows only the volumes that it has made since it started.
  validate: false
  # For any other name, DeleteVolume answers OK and keeps the data.
  volumeName: pvc-{uuid}
  # It has no attach step.
  detachFences: false
class:
  secretsRef: "{name}"
notes:
  - Each worker needs the files name, metaurl, storage, bucket, access-key and secret-key in the folder {name} of its
    secrets-dir.
  - Its mounts are FUSE, and die when the driver restarts.
