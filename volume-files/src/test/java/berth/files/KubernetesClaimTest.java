package berth.files;

import static berth.files.ReadResult.json;
import static berth.files.ReadResult.read;
import static berth.files.ReadResult.refusal;
import static berth.files.SampleFiles.CLAIM;
import static berth.files.SampleFiles.STORAGE_CLASS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class KubernetesClaimTest {
    private static final String FAST_CLAIM = CLAIM + "  storageClassName: fast\n";

    @Test
    void aClaimIsCreatedFromItsClass() {
        String claim =
                FAST_CLAIM.replace("1Gi}", "1Gi}\n    limits: {storage: 2Gi}").replace("Once", "OncePod")
                        + "  volumeAttributesClassName: gold\n";
        String others = STORAGE_CLASS + """
                mountOptions: [discard]
                allowVolumeExpansion: true
                parameters:
                  pool: ssd
                  csi.storage.k8s.io/fstype: xfs
                  csi.storage.k8s.io/provisioner-secret-name: ${pvc.name}-login
                  csi.storage.k8s.io/provisioner-secret-namespace: ${pvc.namespace}
                allowedTopologies:
                  - matchLabelExpressions:
                      - {key: zone, values: [a, b]}
                ---
                {kind: VolumeAttributesClass, metadata: {name: gold}, driverName: san, parameters: {iops: 6000}}
                ---
                {kind: Secret, metadata: {name: cache-login}, stringData: {key: k}}
                """;
        ReadResult reading = read(claim, others);
        assertThat(reading.only()).isEqualTo(json("""
                {id: 'cache', plugin: 'san.example.com', capacity: {min: 1073741824, max: 2147483648}, fsType: 'xfs',
                 mountFlags: ['discard'], parameters: {pool: 'ssd'}, mutableParameters: {iops: '6000'},
                 secrets: {key: 'k'}, topology: {required: [{zone: 'a'}, {zone: 'b'}]},
                 capabilities: [{accessMode: 'single-node-single-writer', accessType: 'mount'}]}"""));
        assertThat(reading.warnings()).isEmpty();
    }

    @Test
    void aDriversOwnVariablesPassWithWhatFillsThem() {
        String storageClass = STORAGE_CLASS + "parameters:\n  dir: ${pvc.metadata.name}\n  tag: n={{ .PVCName }}\n";
        assertThat(read(FAST_CLAIM, storageClass).only().path("parameters")).isEqualTo(json("""
                {dir: '${pvc.metadata.name}', tag: 'n={{ .PVCName }}', 'csi.storage.k8s.io/pvc/name': 'cache',
                 'csi.storage.k8s.io/pvc/namespace': 'default', 'csi.storage.k8s.io/pv/name': 'cache'}"""));
    }

    @Test
    void refusesAMisspeltReservedParameter() {
        assertThat(refusal(FAST_CLAIM, STORAGE_CLASS + "parameters:\n  csi.storage.k8s.io/fs-type: xfs\n"))
                .startsWith("b:7:")
                .endsWith("Did you mean \"csi.storage.k8s.io/fstype\"?");
    }

    @Test
    void aClaimWithNoClassGetsTheDefault() {
        String standard = """
                kind: StorageClass
                metadata:
                  name: standard
                  annotations: {storageclass.kubernetes.io/is-default-class: "true"}
                provisioner: nas.example.com
                """;
        assertThat(read(CLAIM, standard, STORAGE_CLASS).only().path("plugin").asText())
                .isEqualTo("nas.example.com");
    }

    @Test
    void aMissingClassNeedsAPlugin() {
        assertThat(refusal(FAST_CLAIM)).startsWith("a:4:").contains("StorageClass \"fast\"", "--plugin");
        ReadResult reading = read("local", false, new String[] {FAST_CLAIM});
        assertThat(reading.only().path("plugin").asText()).isEqualTo("local");
        assertThat(reading.warnings()).singleElement().asString().contains("no parameters");
    }

    @Test
    void aClaimForExistingDataNeverBecomesAnEmptyVolume() {
        assertThat(refusal(FAST_CLAIM + "  volumeName: pvc-1\n", STORAGE_CLASS)).contains("kubectl get pv");
        assertThat(refusal(CLAIM + "  storageClassName: ''\n", STORAGE_CLASS)).contains("existing PersistentVolume");
        assertThat(refusal(FAST_CLAIM + "  dataSourceRef: {kind: Backup, name: b}\n", STORAGE_CLASS))
                .contains("cannot fill a volume from a \"Backup\"");
    }

    @Test
    void aCloneFollowsItsSource() {
        String clone =
                FAST_CLAIM.replace("cache", "copy") + "  dataSource: {kind: PersistentVolumeClaim, name: cache}\n";
        ReadResult reading = read(clone, FAST_CLAIM, STORAGE_CLASS);
        assertThat(reading.ids()).containsExactly("cache", "copy");
        assertThat(ReadResult.tree(reading.volumes().get(1).body()).path("source"))
                .isEqualTo(json("{volume: 'cache'}"));
    }

    @Test
    void aRestoreUsesTheDriversSnapshotIfTheFilesNameIt() {
        String restore = FAST_CLAIM + "  dataSource: {kind: VolumeSnapshot, name: nightly}\n";
        String snapshot = """
                kind: VolumeSnapshot
                metadata: {name: nightly}
                status: {boundVolumeSnapshotContentName: content-1}
                ---
                kind: VolumeSnapshotContent
                metadata: {name: content-1}
                status: {snapshotHandle: snap-7}
                """;
        assertThat(read(restore, STORAGE_CLASS, snapshot).only().path("source"))
                .isEqualTo(json("{externalSnapshot: 'snap-7'}"));
        assertThat(read(restore, STORAGE_CLASS).only().path("source")).isEqualTo(json("{snapshot: 'nightly'}"));
    }
}
