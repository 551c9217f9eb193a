package berth.files;

import static berth.files.ReadResult.json;
import static berth.files.ReadResult.read;
import static berth.files.ReadResult.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NomadTest {
    private static final String HEAD = "id = \"db\"\ntype = \"csi\"\nplugin_id = \"san\"\n";
    private static final String EXPORT = """
            {"ID": "db", "Name": "database", "ExternalID": "lun-4", "Namespace": "default", "PluginID": "san",
             "Topologies": [null, {"Segments": {"zone": "b"}}],
             "RequestedTopologies": {"Required": [{"Segments": {"zone": "a"}}, {"Segments": {"zone": "b"}}]},
             "AccessMode": "", "AttachmentMode": "", "Capacity": 2048, "RequestedCapacityMin": 1024,
             "RequestedCapacityMax": 0, "SnapshotID": "snap-1", "CloneID": "", "Secrets": null,
             "RequestedCapabilities": [{"AccessMode": "single-node-writer", "AttachmentMode": "block-device"}],
             "MountOptions": {"FSType": "", "MountFlags": ["[REDACTED]"]}, "Context": {"portal": "p"},
             "Allocations": [{"Name": "${NOMAD_JOB_NAME}"}], "Schedulable": true, "CreateIndex": 12}
            """;

    @Test
    void readsTheCurrentSyntaxInHclAndJson() {
        assertThat(read(SampleFiles.NOMAD_HCL).only()).isEqualTo(json(SampleFiles.ORDERS));
        assertThat(read(SampleFiles.NOMAD_JSON).only()).isEqualTo(json(SampleFiles.ORDERS));
        assertThat(read(SampleFiles.NOMAD_HCL).warnings()).isEmpty();
    }

    @Test
    void readsTheSyntaxWithoutCapabilityBlocks() {
        ReadResult old = read(HEAD + "access_mode = \"single-node-reader\"\nattachment_mode = \"block-device\"");
        assertThat(old.only().path("capabilities"))
                .isEqualTo(json("[{accessMode: 'single-node-reader-only', accessType: 'block'}]"));
    }

    @Test
    void aRegistrationLeavesOutWhatOnlyACreationUses() {
        ReadResult reading = read(HEAD + """
                external_id = "lun-4"
                name = "Database"
                clone_id = "lun-3"
                namespace = "prod"
                context { portal = "p" }
                """);
        assertThat(reading.only()).isEqualTo(json("""
                {id: 'db', plugin: 'san', externalId: 'lun-4', context: {portal: 'p'},
                 capabilities: [{accessMode: 'single-node-writer', accessType: 'mount'}]}"""));
        assertThat(reading.warnings())
                .satisfiesExactly(
                        name -> assertThat(name).startsWith("a:5: name"),
                        clone -> assertThat(clone).startsWith("a:6: clone_id"),
                        namespace -> assertThat(namespace).startsWith("a:7: berth has no namespaces"));
    }

    @Test
    void aCloneNamesTheDriversOwnId() {
        assertThat(read(HEAD + "clone_id = \"lun-3\"").only().path("source"))
                .isEqualTo(json("{externalVolume: 'lun-3'}"));
    }

    @Test
    void theLastOfARepeatedAttributeCountsWithAWarning() {
        ReadResult reading = read(HEAD + "parameters {\n tier = \"a\"\n tier = \"b\"\n}");
        assertThat(reading.only().path("parameters")).isEqualTo(json("{tier: 'b'}"));
        assertThat(reading.warnings()).singleElement().asString().startsWith("a:6: \"tier\" is set again");
    }

    @Test
    void readsEscapesAndPlainHeredocs() {
        ReadResult reading =
                read(HEAD + "parameters {\n a = \"\\t\\\\\\u00e9\\x41 # $5\"\n b = <<EOT\n  # kept\nEOT\n}");
        assertThat(reading.only().at("/parameters/a").asText()).isEqualTo("\t\\éA # $5");
        assertThat(reading.only().at("/parameters/b").asText()).isEqualTo("  # kept\n");
    }

    @Test
    void anExportRegistersTheVolumeWhereItIs() {
        ReadResult reading = read(EXPORT);
        assertThat(reading.only()).isEqualTo(json("""
                {id: 'db', plugin: 'san', externalId: 'lun-4', capacity: {min: 1024}, context: {portal: 'p'},
                 topology: {required: [{zone: 'b'}]},
                 capabilities: [{accessMode: 'single-node-writer', accessType: 'block'}]}"""));
        assertThat(reading.warnings()).singleElement().asString().startsWith("a:7: Nomad hides mount flags");
        assertThat(read("{\"Volumes\": [" + EXPORT + "]}").only()).isEqualTo(reading.only());
    }

    @Test
    void anExportedVolumeIsNeverCreatedAnew() {
        assertThat(read(EXPORT.replace("lun-4", "")).only().path("externalId").asText())
                .isEqualTo("db");
    }

    @Test
    void refusesWhatIsNotAVolume() {
        assertThat(refusal("[{\"ID\": \"db\", \"PluginID\": \"san\", \"CurrentReaders\": 0}]"))
                .contains("nomad volume status -json ID");
        assertThat(refusal("job \"web\" {\n}")).startsWith("a:1: This is a Nomad job");
        assertThat(refusal("name = \"x\"\ntype = \"host\"")).startsWith("a:2: type is \"host\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            capacity_mni = "1G"                        | Did you mean "capacity_min"?
            capability { acess_mode = "x" }            | Did you mean "access_mode"?
            capability { access_mode = "multi-writer" }| access_mode "multi-writer" is not known
            mount_options { fstype = "xfs" }           | Did you mean "fs_type"?
            topology_request { requierd {} }           | Did you mean "required"?
            capacity_min = "ten"                       | is not a size
            capacity_min = "2G" capacity_max = "1G"    | is above the greatest
            snapshot_id = "a" clone_id = "b"           | one source only
            external_id = file("secret.txt")           | never evaluated
            external_id = var.disk                     | never evaluated
            external_id = "open                        | not closed
            external_id = "a\\q"                       | no known escape
            external_id = <<EOT                        | heredoc is not closed
            external_id "a"                            | not valid HCL
            external_id = "a" }                        | not valid HCL
            context { a/b = "c" }                      | quote a key
            context { a = ["b" "c"] }                  | needs a comma
            context {                                  | block is not closed
            /* open                                    | comment is not closed
            """)
    void refusesAMistakeWithItsLine(String line, String cause) {
        assertThat(refusal(HEAD + line)).startsWith("a:4: ").contains(cause);
    }
}
