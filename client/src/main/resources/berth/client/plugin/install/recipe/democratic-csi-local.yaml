description: Folders on each host's own disk
source: democratic-csi/democratic-csi v1.9.4
evidence: run
image: docker.io/democraticcsi/democratic-csi:v1.9.4
files:
  - name: driver.yaml
    description: the configuration of its local-hostpath driver
    default: |
      driver: local-hostpath
      local-hostpath:
        shareBasePath: /var/lib/csi-local-hostpath
        controllerBasePath: /var/lib/csi-local-hostpath
        dirPermissionsMode: "0777"
        dirPermissionsUser: 0
        dirPermissionsGroup: 0
plugin:
  args:
    - --csi-version=1.9.0
    - --csi-name=org.democratic-csi.{name}
    - --driver-config-file={configDir}/driver.yaml
    - --server-socket={socket}
  env: {CSI_NODE_ID: "{node}"}
  mounts: ["{configDir}:{configDir}:ro", "/var/lib/csi-local-hostpath:/var/lib/csi-local-hostpath"]
settings:
  # Only a host's own controller can reach its folders.
  nodeLocal: true
  # Snapshots and clones are copies, made within the call.
  timeouts: {CreateSnapshot: 1h, CreateVolume: 1h}
  # It has no attach step.
  detachFences: false
class: {}
notes:
  - Create each volume with --node. It stays on that host, and its size is not enforced.
