package berth.files;

import static berth.files.ReadResult.json;
import static berth.files.ReadResult.read;
import static berth.files.ReadResult.refusal;
import static berth.files.SampleFiles.CLAIM;
import static berth.files.SampleFiles.PERSISTENT_VOLUME;
import static berth.files.SampleFiles.STORAGE_CLASS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KubernetesVolumeTest {
    @Test
    void aPersistentVolumeIsRegistered() {
        assertThat(read(PERSISTENT_VOLUME).only()).isEqualTo(json("""
                {id: 'photos', plugin: 'nas.example.com', externalId: 'nas#photos', capacity: {min: 5368709120},
                 fsType: 'nfs', mountFlags: ['hard', 'nfsvers=4.1'], context: {server: 'nas', version: '1.10'},
                 capabilities: [{accessMode: 'single-node-writer', accessType: 'mount'},
                                {accessMode: 'multi-node-reader-only', accessType: 'mount'}]}"""));
    }

    @Test
    void nodeAffinityIsSpeltOut() {
        ReadResult reading = read(PERSISTENT_VOLUME + """
                  nodeAffinity:
                    required:
                      nodeSelectorTerms:
                        - matchExpressions:
                            - {key: region, operator: In, values: [eu]}
                            - {key: zone, operator: In, values: [a, b]}
                            - {key: gpu, operator: Exists}
                        - matchExpressions:
                            - {key: zone, operator: In, values: [c]}
                """);
        assertThat(reading.only().at("/topology/required"))
                .isEqualTo(json("[{region: 'eu', zone: 'a'}, {region: 'eu', zone: 'b'}, {zone: 'c'}]"));
        assertThat(reading.warnings()).singleElement().asString().startsWith("a:22: CSI topology has no Exists");
    }

    @Test
    void secretsInTheFilesGoInlineAndOthersByReference() {
        String volume = PERSISTENT_VOLUME + """
                    nodeStageSecretRef: {name: login, namespace: nas}
                    controllerPublishSecretRef: {name: admin}
                """;
        String secrets = """
                {apiVersion: v1, kind: Secret, metadata: {name: login, namespace: other}, stringData: {user: wrong}}
                ---
                apiVersion: v1
                kind: Secret
                metadata: {name: login, namespace: nas}
                data: {user: YW5u, pass: b2xk}
                stringData: {pass: new}
                """;
        ReadResult reading = read(volume, secrets);
        assertThat(reading.only().path("secrets")).isEqualTo(json("{user: 'ann', pass: 'new'}"));
        assertThat(reading.only().path("secretsRef").asText()).isEqualTo("admin");
        assertThat(reading.warnings())
                .satisfiesExactly(
                        folder -> assertThat(folder).contains("folder admin", "--secrets-dir"),
                        inline ->
                                assertThat(inline).contains("\"login\" is in the files, so all calls get its values"));
        assertThat(refusal(volume, secrets.replace("b2xk", "hunter2!")))
                .startsWith("b:6: \"pass\" under data")
                .doesNotContain("hunter2");
    }

    @Test
    void settingsWithNoEquivalentGetAWarning() {
        assertThat(read(PERSISTENT_VOLUME + "    readOnly: true\n  persistentVolumeReclaimPolicy: Delete\n")
                        .warnings())
                .satisfiesExactly(
                        readOnly -> assertThat(readOnly).startsWith("a:16:").contains("--read-only"),
                        reclaim -> assertThat(reclaim).startsWith("a:17:").contains("--destroy"));
    }

    @Test
    void aVolumeWithoutCsiIsLeftOut() {
        String hostPath = "kind: PersistentVolume\nmetadata: {name: scratch}\nspec:\n  hostPath: {path: /tmp}\n";
        ReadResult reading = read(hostPath, PERSISTENT_VOLUME);
        assertThat(reading.ids()).containsExactly("photos");
        assertThat(reading.warnings())
                .singleElement()
                .asString()
                .startsWith("a:4:")
                .contains("hostPath");
        assertThat(refusal(hostPath)).contains("No volume is defined");
    }

    @Test
    void listsAreOpenedAndOtherKindsPassedOver() {
        String item = PERSISTENT_VOLUME.replace("---\n", "").indent(2).replaceFirst(" ", "-");
        String pod = "- {apiVersion: v1, kind: Pod, spec: {containers: [{args: ['echo ${HOME}']}]}}\n";
        assertThat(read("apiVersion: v1\nkind: List\nitems:\n" + pod + item).ids())
                .containsExactly("photos");
        assertThat(read("kind: PersistentVolumeList\nitems:\n" + item.replace("  kind: PersistentVolume\n", ""))
                        .ids())
                .containsExactly("photos");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # Added to the volume's spec  | added to the claim's spec                           | volumes
                                          | volumeName: photos                                  | photos
            claimRef: {name: cache}       | storageClassName: fast                              | photos
            storageClassName: fast        | storageClassName: fast                              | photos
                                          | selector: {matchLabels: {tier: cold}}               | photos
            storageClassName: slow        | storageClassName: fast                              | photos cache
            claimRef: {name: another}     | volumeMode: Filesystem                              | photos cache
                                          | volumeMode: Block                                   | photos cache
            """)
    void aClaimThatAVolumeServesIsNotCreated(String ofVolume, String ofClaim, String ids) {
        ReadResult reading = read(
                PERSISTENT_VOLUME + (ofVolume == null ? "" : "  " + ofVolume), CLAIM + "  " + ofClaim, STORAGE_CLASS);
        assertThat(reading.ids()).containsExactly(ids.split(" "));
        assertThat(reading.warnings()).noneMatch(warning -> warning.contains("left out"));
    }

    @ParameterizedTest
    @CsvSource({
        "5Gi, 5368709120",
        "1.5Gi, 1610612736",
        ".5Ki, 512",
        "100M, 100000000",
        "1e9, 1000000000",
        "1E3, 1000",
        "1E, 1000000000000000000",
        "1288490188800m, 1288490189",
        "+2k, 2000",
        "4096, 4096",
        "10GB, 10000000000"
    })
    void readsQuantities(String quantity, long bytes) {
        assertThat(read(PERSISTENT_VOLUME.replace("5Gi", quantity))
                        .only()
                        .at("/capacity/min")
                        .asLong())
                .isEqualTo(bytes);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mountOptions     | mountOption      | a:10: Unknown key "mountOption" in spec. Did you mean "mountOptions"?
            volumeHandle     | volumeHandel     | a:13: Unknown key "volumeHandel" in csi
            nas#photos       | ''               | a:11: "volumeHandle" is missing from csi
            PersistentVolume | PersistantVolume | a:3: Unknown kind "PersistantVolume"
            ReadOnlyMany     | ReadMany         | a:9: accessModes "ReadMany" is not known
            5Gi              | 500m             | a:8: storage "500m" counts thousandths of a byte
            5Gi              | -1Gi             | a:8: storage "-1Gi" is not a size
            5Gi              | 1e99             | a:8: storage
            name: photos     | name: ../photos  | a:5: name "../photos" is not a valid name
            fsType: nfs      | driver: other    | a:14: "driver" is set twice
            """)
    void refusesAMistakeWithItsLine(String right, String wrong, String message) {
        assertThat(refusal(PERSISTENT_VOLUME.replace(right, wrong))).startsWith(message);
    }
}
