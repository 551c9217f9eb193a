package berth.files;

import static berth.files.ClashesTest.claim;
import static berth.files.KubernetesSecretsTest.names;
import static berth.files.ReadResult.json;
import static berth.files.ReadResult.read;
import static berth.files.ReadResult.readWithClasses;
import static berth.files.ReadResult.refusal;
import static berth.files.SampleFiles.CLAIM;
import static berth.files.SampleFiles.PERSISTENT_VOLUME;
import static berth.files.SampleFiles.STORAGE_CLASS;
import static org.assertj.core.api.Assertions.assertThat;

import berth.files.definition.ClassDefinition;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.junit.jupiter.api.Test;

class KubernetesClassTest {
    private static final String FAST = STORAGE_CLASS + """
            mountOptions: [discard]
            allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [a]}]}]
            parameters:
              pool: ssd
              csi.storage.k8s.io/fstype: xfs
            """;

    @Test
    void aStorageClassAloneBecomesAClassOnlyOnRequest() {
        ReadResult reading = readWithClasses(FAST + names("provisioner-", "ops", "ceph"));
        assertThat(reading.volumes()).isEmpty();
        assertThat(reading.classes()).extracting(ClassDefinition::name).containsExactly("fast");
        assertThat(onlyClass(reading)).isEqualTo(json("""
                {plugin: 'san.example.com', fsType: 'xfs', mountFlags: ['discard'], parameters: {pool: 'ssd'},
                 topology: {required: [{zone: 'a'}]}, secretsRef: 'ceph'}"""));
        assertThat(refusal(FAST)).contains("--classes");
        assertThat(read(CLAIM, FAST).classes()).isEmpty();
    }

    @Test
    void aClaimNamesItsClassAndStaysWhole() {
        assertThat(readWithClasses(CLAIM, FAST).only())
                .isEqualTo(((ObjectNode) read(CLAIM, FAST).only()).put("class", "fast"));
    }

    @Test
    void aRegisteredVolumeTakesNothingFromItsClass() {
        String volume = PERSISTENT_VOLUME + "  storageClassName: fast\n";
        assertThat(readWithClasses(volume, FAST).only()).isEqualTo(read(volume).only());
    }

    @Test
    void whatDependsOnTheClaimStaysOutOfTheClass() {
        ReadResult reading = readWithClasses(
                claim("shop", "data"), FAST + "  dir: ${pvc.metadata.name}\n" + names("", "ops", "${pvc.name}-login"));
        assertThat(onlyClass(reading).path("parameters")).isEqualTo(json("{pool: 'ssd'}"));
        assertThat(onlyClass(reading).has("secretsRef")).isFalse();
        assertThat(reading.each("/parameters/dir")).containsExactly("${pvc.metadata.name}");
        assertThat(reading.each("/secretsRef")).containsExactly("data-login");
        assertThat(reading.warnings())
                .filteredOn(warning -> warning.contains("left out of the class"))
                .hasSize(2);
    }

    @Test
    void aClaimMayUseAClassThatOnlyTheClusterHas() {
        assertThat(readWithClasses(claim("default", "data")).only()).isEqualTo(json("""
                {id: 'data', class: 'fast', capacity: {min: 1073741824},
                 capabilities: [{accessMode: 'single-node-writer', accessType: 'mount'}]}"""));
    }

    @Test
    void aClassWithoutCsiIsLeftOut() {
        ReadResult reading = readWithClasses(
                FAST, "{kind: StorageClass, metadata: {name: local}, provisioner: rancher.io/local-path}");
        assertThat(reading.classes()).extracting(ClassDefinition::name).containsExactly("fast");
        assertThat(reading.warnings()).singleElement().asString().contains("\"local\" is left out");
    }

    private static JsonNode onlyClass(ReadResult reading) {
        assertThat(reading.classes()).hasSize(1);
        return ReadResult.tree(reading.classes().get(0).body());
    }
}
