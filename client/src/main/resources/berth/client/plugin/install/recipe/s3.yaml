description: Prefixes of an S3 bucket, mounted with GeeseFS
source: yandex-cloud/k8s-csi-s3 v0.43.7
evidence: read
image: cr.yandex/crp9ftr22d26age3hulg/csi-s3:0.43.7
variables:
  - {name: bucket, description: the bucket that holds the volumes}
plugin:
  args: ["--endpoint={endpoint}", "--nodeid={node}"]
settings:
  # It confirms multi-node-multi-writer alone, though it mounts in any mode.
  validate: false
  # It has no attach step.
  detachFences: false
class:
  parameters:
    mounter: geesefs
    bucket: "{bucket}"
    # Without --no-systemd it starts GeeseFS on the host, from a folder that only Kubernetes has.
    options: --no-systemd --memory-limit 1000 --dir-mode 0777 --file-mode 0666
  secretsRef: "{name}"
notes:
  - Each worker needs the files accessKeyID, secretAccessKey and endpoint in the folder {name} of its secrets-dir.
  - Its mounts are FUSE, and die when the driver restarts.
  - It ignores readOnly, so berth refuses a read-only attach.
