package berth.files;

import static berth.files.ClashesTest.claim;
import static berth.files.ReadResult.json;
import static berth.files.ReadResult.read;
import static berth.files.ReadResult.readPrefixed;
import static berth.files.ReadResult.refusal;
import static berth.files.SampleFiles.CLAIM;
import static berth.files.SampleFiles.PERSISTENT_VOLUME;
import static berth.files.SampleFiles.STORAGE_CLASS;
import static berth.files.definition.Namespaces.Prefixed.SECRETS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.junit.jupiter.api.Test;

class KubernetesSecretsTest {
    private static final String CLASS = STORAGE_CLASS + "parameters:\n";
    private static final String TWO_LOGINS =
            CLASS + names("provisioner-", "ops", "login") + names("node-stage-", "apps", "login");

    @Test
    void oneSecretServesAllCalls() {
        String storageClass = CLASS + names("provisioner-", "ops", "ceph") + names("node-stage-", "ops", "ceph");
        assertThat(secretsOf(read(CLAIM, storageClass))).isEqualTo(json("{secretsRef: 'ceph'}"));
    }

    @Test
    void secretsThatDifferGoEachToItsOwnCalls() {
        String storageClass = CLASS
                + names("provisioner-", "ops", "admin")
                + names("controller-expand-", "ops", "admin")
                + names("node-stage-", "ops", "mounter");
        ReadResult reading = read(CLAIM, storageClass);
        assertThat(secretsOf(reading))
                .isEqualTo(
                        json("{secretsRefs: {provisioner: 'admin', controllerExpand: 'admin', nodeStage: 'mounter'}}"));
        assertThat(reading.warnings()).anyMatch(warning -> warning.contains("snapshots get none"));

        String snapshotClass = "kind: VolumeSnapshotClass\ndriver: san.example.com\nparameters:\n";
        assertThat(read(CLAIM, storageClass, snapshotClass + names("snapshotter-", "ops", "snap"))
                        .each("/secretsRefs/snapshotter"))
                .containsExactly("snap");
        assertThat(read(CLAIM, storageClass, snapshotClass + names("snapshotter-", "ops", "${volumesnapshot.name}"))
                        .each("/secretsRefs/snapshotter"))
                .containsExactly("");
    }

    @Test
    void theDefaultSecretServesTheOtherCalls() {
        String storageClass = CLASS
                + names("", "ops", "all")
                + names("node-publish-", "ops", "user")
                + names("controller-modify-", "ops", "tuner");
        ReadResult reading = read(CLAIM, storageClass);
        assertThat(secretsOf(reading)).isEqualTo(json("{secretsRef: 'all', secretsRefs: {nodePublish: 'user'}}"));
        assertThat(reading.warnings()).anyMatch(warning -> warning.contains("\"tuner\" is left out"));
    }

    @Test
    void aPersistentVolumeWithSeveralIsDeletedWithItsProvisionersSecret() {
        String volume = PERSISTENT_VOLUME.replace(
                        "  labels:",
                        "  annotations: {volume.kubernetes.io/provisioner-deletion-secret-name: admin}\n  labels:")
                + "    nodeStageSecretRef: {name: mounter}\n";
        assertThat(secretsOf(read(volume))).isEqualTo(json("{secretsRef: 'mounter'}"));
        assertThat(secretsOf(read(volume + "    controllerExpandSecretRef: {name: admin}\n")))
                .isEqualTo(
                        json("{secretsRefs: {provisioner: 'admin', controllerExpand: 'admin', nodeStage: 'mounter'}}"));
    }

    @Test
    void secretsOfOneNameNeverShareAFolder() {
        assertThat(refusal(CLAIM, TWO_LOGINS)).contains("\"ops\"", "\"apps\"", "--prefix-namespace secrets");
        assertThat(secretsOf(readPrefixed(SECRETS, CLAIM, TWO_LOGINS)))
                .isEqualTo(json("{secretsRefs: {provisioner: 'ops.login', nodeStage: 'apps.login'}}"));

        String[] tenants = {claim("shop", "a"), claim("blog", "b"), CLASS + names("", "${pvc.namespace}", "login")};
        assertThat(refusal(tenants)).contains("\"shop\"", "\"blog\"");
        ReadResult reading = readPrefixed(SECRETS, tenants);
        assertThat(reading.ids()).containsExactly("a", "b");
        assertThat(reading.each("/secretsRef")).containsExactly("shop.login", "blog.login");
    }

    @Test
    void eachVolumeGetsTheSecretOfItsOwnNamespace() {
        ReadResult reading = read(
                claim("shop", "a"),
                claim("blog", "b"),
                CLASS + names("", "${pvc.namespace}", "login"),
                secret("shop", "login", "one"),
                secret("blog", "login", "two"),
                secret("", "login", "three"));
        assertThat(reading.each("/secrets/key")).containsExactly("one", "two");
    }

    @Test
    void oneVolumeNeverMergesTwoSecretsOfOneName() {
        String ops = secret("ops", "login", "hunter2");
        assertThat(refusal(CLAIM, TWO_LOGINS, ops, secret("apps", "login", "other")))
                .contains("\"ops\"", "\"apps\"", "merged")
                .doesNotContain("hunter2");
        assertThat(refusal(CLAIM, TWO_LOGINS, ops)).contains("\"ops\"", "\"apps\"", "merged");
        assertThat(secretsOf(read(CLAIM, TWO_LOGINS, ops, secret("apps", "login", "hunter2"))))
                .isEqualTo(json("{secrets: {key: 'hunter2'}}"));
    }

    @Test
    void aReferenceWithNoNamespaceMustLeaveNoDoubt() {
        String volume = PERSISTENT_VOLUME + "    nodeStageSecretRef: {name: login}\n";
        assertThat(refusal(volume, secret("shop", "login", "one"), secret("blog", "login", "two")))
                .startsWith("a:16:")
                .contains("\"shop\"", "\"blog\"");
        assertThat(read(volume, secret("shop", "login", "one"), secret("blog", "login", "one"))
                        .each("/secrets/key"))
                .containsExactly("one");
    }

    @Test
    void secretsInTheFilesStayOneSetWithAWarning() {
        String storageClass = CLASS + names("provisioner-", "ops", "admin") + names("node-stage-", "ops", "mounter");
        ReadResult reading = read(CLAIM, storageClass, secret("ops", "admin", "one"), secret("ops", "mounter", "two"));
        assertThat(secretsOf(reading)).isEqualTo(json("{secrets: {key: 'one'}}"));
        assertThat(reading.warnings()).anyMatch(warning -> warning.contains("of Secret \"mounter\" is left out"));
    }

    static String names(String call, String namespace, String name) {
        String stem = "  csi.storage.k8s.io/" + call + "secret-";
        return stem + "name: " + name + "\n" + stem + "namespace: " + namespace + "\n";
    }

    private static String secret(String namespace, String name, String value) {
        return "{kind: Secret, metadata: {name: %s, namespace: '%s'}, stringData: {key: %s}}"
                .formatted(name, namespace, value);
    }

    private static JsonNode secretsOf(ReadResult reading) {
        return ((ObjectNode) reading.only()).retain("secrets", "secretsRef", "secretsRefs");
    }
}
