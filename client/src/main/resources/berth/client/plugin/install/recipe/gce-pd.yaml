description: Google Compute Engine persistent disks
source: kubernetes-sigs/gcp-compute-persistent-disk-csi-driver v1.26.0
evidence: read
image: registry.k8s.io/cloud-provider-gcp/gcp-compute-persistent-disk-csi-driver:v1.26.0
node:
  args: ["--endpoint={endpoint}", --run-controller-service=false]
  # It runs udevadm when a disk's link is missing or wrong.
  mounts:
    - /etc/udev:/etc/udev
    - /lib/udev:/lib/udev
    - /run/udev:/run/udev
    - /sys:/sys
    - /lib/modules:/lib/modules:ro
controller:
  args: ["--endpoint={endpoint}", --run-node-service=false]
  mounts: ["{configDir}:{configDir}:ro"]
settings:
  # It refuses a disk whose type is not among the parameters, and any request with secrets.
  validate: false
class:
  parameters: {type: pd-balanced}
  fsType: ext4
  capacity: {min: 10GiB}
notes:
  - Create each volume with --node, so that the disk is in that host's zone.
  - The controller uses the instance's service account. For another, add --file key.json=FILE and
    --env GOOGLE_APPLICATION_CREDENTIALS={configDir}/key.json.
