package berth.files;

/** One file of each kind, each using most of what its kind can say. */
final class SampleFiles {
    static final String NOMAD_HCL = """
            # The orders database.
            id        = "orders[0]"
            name      = "orders-0"
            type      = "csi"
            plugin_id = "san"

            capacity_min = "10 GiB"
            capacity_max = "20G"
            snapshot_id  = "snap-7"

            capability {
              access_mode     = "single-node-writer"
              attachment_mode = "file-system"
            }
            capability { access_mode = "multi-node-reader-only", attachment_mode = "block-device" }

            /* Mounted
               without atime. */
            mount_options {
              fs_type     = "xfs"
              mount_flags = ["noatime", "password=hunter2",] // A trailing comma.
            }
            secrets = { token = "s3cr\\"et" }
            parameters {
              copies     = 002
              encrypted  = true
              "san/tier" = "größer"
              policy     = <<-END
                allow
                  all
                END
            }
            topology_request {
              required {
                topology { segments { zone = "a", rack = "1" } }
                topology { segments { zone = "b" } }
              }
              preferred { topology { segments = { zone = "b" } } }
            }
            """;

    static final String NOMAD_JSON = """
            {
              "id": "orders[0]", "name": "orders-0", "type": "csi", "plugin_id": "san",
              "capacity_min": 10737418240, "capacity_max": "20G", "snapshot_id": "snap-7",
              "capability": [
                {"access_mode": "single-node-writer", "attachment_mode": "file-system"},
                {"access_mode": "multi-node-reader-only", "attachment_mode": "block-device"}
              ],
              "mount_options": [{"fs_type": "xfs", "mount_flags": ["noatime", "password=hunter2"]}],
              "secrets": [{"token": "s3cr\\"et"}],
              "parameters": {"copies": "002", "encrypted": true, "san/tier": "größer", "policy": "allow\\n  all\\n"},
              "topology_request": {
                "required": [
                  {"topology": {"segments": {"zone": "a", "rack": "1"}}},
                  {"topology": {"segments": {"zone": "b"}}}
                ],
                "preferred": {"topology": [{"segments": {"zone": "b"}}]}
              }
            }
            """;

    static final String BERTH_YAML = """
            id: orders[0]
            name: orders-0
            plugin: san
            capacity: {min: 10Gi, max: 20GB}
            source:
              externalSnapshot: snap-7
            capabilities:
              - accessMode: single-node-writer
              - {accessMode: multi-node-reader-only, accessType: block}
            fsType: xfs
            mountFlags: [noatime, password=hunter2]
            secrets:
              token: s3cr"et
            parameters:
              copies: 002
              encrypted: true
              san/tier: größer
              policy: |
                allow
                  all
            topology:
              required:
                - {zone: a, rack: 1}
                - &b {zone: b}
              preferred: [*b]
            """;

    /** What the three above mean. */
    static final String ORDERS = """
            {id: 'orders[0]', name: 'orders-0', plugin: 'san', capacity: {min: 10737418240, max: 20000000000},
             source: {externalSnapshot: 'snap-7'},
             capabilities: [{accessMode: 'single-node-writer', accessType: 'mount'},
                            {accessMode: 'multi-node-reader-only', accessType: 'block'}],
             fsType: 'xfs', mountFlags: ['noatime', 'password=hunter2'], secrets: {token: 's3cr"et'},
             parameters: {copies: '002', encrypted: 'true', 'san/tier': 'größer', policy: 'allow\\n  all\\n'},
             topology: {required: [{zone: 'a', rack: '1'}, {zone: 'b'}], preferred: [{zone: 'b'}]}}
            """;

    static final String PERSISTENT_VOLUME = """
            ---
            apiVersion: v1
            kind: PersistentVolume
            metadata:
              name: photos
              labels: {tier: cold}
            spec:
              capacity: {storage: 5Gi}
              accessModes: [ReadWriteOnce, ReadOnlyMany]
              mountOptions: [hard, nfsvers=4.1]
              csi:
                driver: nas.example.com
                volumeHandle: nas#photos
                fsType: nfs
                volumeAttributes: {server: nas, version: 1.10}
            """;

    static final String CLAIM = """
            apiVersion: v1
            kind: PersistentVolumeClaim
            metadata:
              name: cache
            spec:
              accessModes: [ReadWriteOnce]
              resources:
                requests: {storage: 1Gi}
            """;

    static final String STORAGE_CLASS = """
            apiVersion: storage.k8s.io/v1
            kind: StorageClass
            metadata:
              name: fast
            provisioner: san.example.com
            """;

    private SampleFiles() {}
}
