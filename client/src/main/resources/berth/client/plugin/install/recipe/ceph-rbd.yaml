description: Ceph RBD images
source: ceph/ceph-csi v3.12.2
evidence: read
image: quay.io/cephcsi/cephcsi:v3.12.2
variables:
  - {name: clusterID, description: the cluster's ID in config.json}
  - {name: pool, description: the pool that holds the images}
files:
  - name: config.json
    description: 'the monitors, as [{"clusterID": "ID", "monitors": ["HOST:6789"]}]'
node:
  args: [--type=rbd, --nodeserver=true, "--endpoint={endpoint}", "--nodeid={node}"]
  mounts:
    - "{configDir}:/etc/ceph-csi-config:ro"
    - /sys:/sys
    - /run/mount:/run/mount
    - /lib/modules:/lib/modules:ro
  # It hands keys to Ceph's tools as files in /tmp/csi/keys, and does not make that folder.
  engineArgs: [--pid=host, --tmpfs=/tmp/csi/keys]
controller:
  args: [--type=rbd, --controllerserver=true, "--endpoint={endpoint}", "--nodeid={node}"]
  mounts: ["{configDir}:/etc/ceph-csi-config:ro"]
  engineArgs: [--tmpfs=/tmp/csi/keys]
settings:
  # It confirms single-node-writer alone, though it serves block volumes to several nodes.
  validate: false
  # It has no attach step.
  detachFences: false
class:
  parameters: {clusterID: "{clusterID}", pool: "{pool}", imageFeatures: layering}
  fsType: ext4
  secretsRefs:
    provisioner: "{name}-provisioner"
    snapshotter: "{name}-provisioner"
    controllerExpand: "{name}-provisioner"
    nodeStage: "{name}-node"
notes:
  - Cluster workers need the files userID and userKey in the folder {name}-provisioner of their secrets-dir, and node
    workers in {name}-node.
