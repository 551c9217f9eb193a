description: Buckets of a SeaweedFS filer
source: seaweedfs/seaweedfs-csi-driver v1.4.29
evidence: read
image: docker.io/chrislusf/seaweedfs-csi-driver:v1.4.29
variables:
  - {name: filer, description: "the filer, as HOST:8888"}
# It runs "weed mount" for the node plugin, which clears a volume's cache in the folder that they share.
helper:
  image: docker.io/chrislusf/seaweedfs-mount:v1.4.29
  args: ["--endpoint=unix://{socketDir}/helper.sock"]
  mounts: ["/var/cache/berth-{name}:/var/cache/seaweedfs"]
node:
  args:
    - --components=node
    - --endpoint={endpoint}
    - --nodeid={node}
    - --filer={filer}
    - --mountEndpoint=unix://{socketDir}/helper.sock
    - --cacheDir=/var/cache/seaweedfs
  mounts: ["/var/cache/berth-{name}:/var/cache/seaweedfs"]
controller:
  args: [--components=controller, "--endpoint={endpoint}", "--filer={filer}"]
settings:
  # It confirms single-node-writer alone, though it serves several nodes.
  validate: false
  # Its attach step does nothing.
  detachFences: false
class: {}
notes:
  - Its mounts are FUSE, and die when the helper restarts.
