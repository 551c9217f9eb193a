description: Hetzner Cloud volumes
source: hetznercloud/csi-driver v2.22.1
evidence: read
image: docker.io/hetznercloud/hcloud-csi-driver:v2.22.1
# Both parts would serve metrics on port 9189 of every address.
node:
  args: [-node]
  env: {ENABLE_METRICS: "false"}
controller:
  args: [-controller]
  env: {ENABLE_METRICS: "false"}
  credentials: [HCLOUD_TOKEN]
class:
  fsType: ext4
  # The smallest that it makes.
  capacity: {min: 10GiB}
notes:
  - Create each volume with --node if your hosts are in several locations.
