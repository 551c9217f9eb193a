package berth.files;

import static berth.files.ReadResult.json;
import static berth.files.ReadResult.read;
import static berth.files.ReadResult.readPrefixed;
import static berth.files.ReadResult.refusal;
import static berth.files.SampleFiles.CLAIM;
import static berth.files.SampleFiles.PERSISTENT_VOLUME;
import static berth.files.SampleFiles.STORAGE_CLASS;
import static berth.files.definition.Namespaces.Prefixed.VOLUMES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class ClashesTest {
    private static final String FOLDER_BY_VOLUME = STORAGE_CLASS + "parameters:\n  dir: ${pv.metadata.name}\n";

    @Test
    void claimsOfOneNameInTwoNamespacesAreRefusedThoughAlike() {
        assertThat(refusal(claim("shop", "data"), claim("blog", "data"), STORAGE_CLASS))
                .startsWith("b:4: \"data\" of namespace \"blog\" and \"data\" of namespace \"shop\", at a:4,")
                .contains("--prefix-namespace volumes");
        assertThat(refusal(CLAIM, claim("blog", "cache"), STORAGE_CLASS)).contains("\"blog\"", "\"default\"");
    }

    @Test
    void claimsThatDoNotClashKeepTheirNamesAndParameters() {
        ReadResult reading =
                read(claim("shop", "data"), claim("shop", "data"), CLAIM, claim("default", "cache"), FOLDER_BY_VOLUME);
        assertThat(reading.ids()).containsExactly("data", "cache");
        assertThat(ReadResult.tree(reading.volumes().get(0).body()).path("parameters"))
                .isEqualTo(json("""
                {dir: '${pv.metadata.name}', 'csi.storage.k8s.io/pvc/name': 'data',
                 'csi.storage.k8s.io/pvc/namespace': 'shop', 'csi.storage.k8s.io/pv/name': 'data'}"""));
    }

    @Test
    void aPrefixTellsThemApartForTheDriverToo() {
        ReadResult reading = readPrefixed(
                VOLUMES, claim("shop", "data"), claim("blog", "data"), claim("default", "data"), FOLDER_BY_VOLUME);
        assertThat(reading.ids()).containsExactly("shop.data", "blog.data", "data");
        assertThat(reading.each("/parameters/csi.storage.k8s.io~1pv~1name")).isEqualTo(reading.ids());
        assertThat(reading.each("/parameters/csi.storage.k8s.io~1pvc~1name")).containsOnly("data");
        assertThatThrownBy(() ->
                        readPrefixed(VOLUMES, claim("shop", "data"), claim("default", "shop.data"), STORAGE_CLASS))
                .hasMessageEndingWith("would be one volume, \"shop.data\". Rename one.");
        assertThatThrownBy(() -> readPrefixed(VOLUMES, claim("shop", "d".repeat(125)), STORAGE_CLASS))
                .hasMessageContaining("at most 128");
    }

    @Test
    void boundClaimsOfOneNameKeepTheirOwnVolumes() {
        String clone = claim("blog", "copy") + "  dataSource: {kind: PersistentVolumeClaim, name: data}\n";
        ReadResult reading = read(
                volume("one") + "  claimRef: {name: data, namespace: blog}",
                volume("two") + "  claimRef: {name: data, namespace: shop}",
                claim("blog", "data"),
                claim("shop", "data"),
                clone,
                STORAGE_CLASS);
        assertThat(reading.ids()).containsExactly("one", "two", "copy");
        assertThat(reading.each("/source/volume")).endsWith("one");
    }

    @Test
    void aBoundClaimThatIsInTwoFilesMakesNoEmptyVolume() {
        assertThat(read(PERSISTENT_VOLUME + "  claimRef: {name: cache}", CLAIM, CLAIM, STORAGE_CLASS)
                        .ids())
                .containsExactly("photos");
    }

    @Test
    void aReferenceThatFitsTwoNamespacesIsRefused() {
        assertThat(refusal(
                        PERSISTENT_VOLUME + "  claimRef: {name: data}", claim("shop", "data"), claim("blog", "data")))
                .startsWith("a:16:")
                .contains("\"shop\", at b:4", "\"blog\", at c:4");
    }

    @Test
    void aCloneNeverTakesTheDataOfAnotherNamespace() {
        String clone = claim("blog", "copy") + "  dataSource: {kind: PersistentVolumeClaim, name: data}\n";
        assertThat(refusal(claim("shop", "data"), clone, STORAGE_CLASS)).contains("\"shop\"", "\"blog\"");
        assertThat(readPrefixed(VOLUMES, claim("shop", "data"), clone, STORAGE_CLASS)
                        .each("/source/volume"))
                .containsExactly("", "blog.data");
    }

    @Test
    void snapshotsOfOneNameInTwoNamespacesAreTwo() {
        String restore = "  dataSource: {kind: VolumeSnapshot, name: nightly}\n";
        String[] files = {claim("shop", "a") + restore, claim("blog", "b") + restore, STORAGE_CLASS};
        assertThat(refusal(files)).contains("would be one snapshot");
        assertThat(readPrefixed(VOLUMES, files).each("/source/snapshot"))
                .containsExactly("shop.nightly", "blog.nightly");
    }

    @Test
    void nomadsNamespacesCountToo() {
        String spec = "id = \"db\"\nplugin_id = \"san\"\nnamespace = \"shop\"\n";
        String export = "{\"ID\": \"db\", \"PluginID\": \"san\", \"Namespace\": \"blog\"}";
        assertThat(refusal(spec, export)).contains("\"shop\"", "\"blog\"");
        assertThat(readPrefixed(VOLUMES, spec, export).ids()).containsExactly("shop.db", "blog.db");

        String registered = spec + "external_id = \"disk-1\"";
        String elsewhere = registered.replace("shop", "blog");
        assertThat(read(registered, elsewhere).ids()).as("one disk").containsExactly("db");
        assertThat(refusal(registered, elsewhere.replace("disk-1", "disk-2"))).contains("--prefix-namespace volumes");
    }

    @Test
    void oneExternalIdIsOneVolumeOfItsPlugin() {
        String other = "id: other\nplugin: nas.example.com\nexternalId: nas#photos\n";
        assertThat(refusal(PERSISTENT_VOLUME, other))
                .startsWith("a:5: Volume \"photos\" has the external ID \"nas#photos\", and so has other (b:1).");
        String ofAnotherPlugin = other.replace("nas.example.com", "san");
        assertThat(read(PERSISTENT_VOLUME, ofAnotherPlugin).ids()).hasSize(2);
        assertThatThrownBy(() -> read("local", false, new String[] {PERSISTENT_VOLUME, ofAnotherPlugin}))
                .hasMessageContaining("external ID");
    }

    @Test
    void oneNameForTheDriverIsOneVolumeOfItsPool() {
        String first = "id: a\nplugin: san\nname: data\n";
        String second = first.replace("id: a", "id: b");
        assertThat(refusal(first, second)).contains("has the name \"data\", and so has a (a:1)");
        assertThat(read(first, second + "parameters: {pool: other}").ids()).hasSize(2);
    }

    @Test
    void volumesCannotBeCopiesOfEachOther() {
        assertThat(refusal("[{id: a, plugin: p, source: {volume: b}}, {id: b, plugin: p, source: {volume: a}}]"))
                .contains("a copy of itself");
    }

    @Test
    void aClassMayBeRepeatedButNotContradicted() {
        String other = STORAGE_CLASS + "parameters: {pool: hdd}\n";
        assertThat(read(CLAIM, STORAGE_CLASS, STORAGE_CLASS).ids()).containsExactly("cache");
        assertThat(refusal(CLAIM, STORAGE_CLASS, other))
                .startsWith("c:4: StorageClass \"fast\" is already defined otherwise at b:4.");
        assertThat(read(PERSISTENT_VOLUME, STORAGE_CLASS, other).ids())
                .as("unused")
                .hasSize(1);
        assertThatThrownBy(() -> ReadResult.readWithClasses(STORAGE_CLASS, other))
                .hasMessageContaining("already defined otherwise");
    }

    static String claim(String namespace, String name) {
        return CLAIM.replace("name: cache", "name: " + name + "\n  namespace: " + namespace)
                + "  storageClassName: fast\n";
    }

    private static String volume(String name) {
        return PERSISTENT_VOLUME.replace("photos", name);
    }
}
