package berth.client.docker;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class VolumeCallsTest extends PluginFixture {
    @Test
    void optionsBecomeTheVolumesFieldsAndMayBeRepeated() {
        String[] options = {
            "Plugin=disk",
            "size= 1KiB",
            "access-mode=multi-node-multi-writer",
            "mount-flags=noatime, context=\"a,b\"",
            "parameter.csi.io/Pool=Fast",
            "topology.zone=a",
            "topology.rack=1",
            "node=n7",
            "owner-uid=999",
            "owner-gid=0",
            "owner-mode=0770",
            "secrets-ref=ceph",
            "secrets-ref.nodeStage=ceph-user"
        };
        n1.create("v", options).ok();
        n1.create("v", options).ok();

        assertThat(String.valueOf(cluster.volume("v")).replace('"', '\''))
                .contains(
                        "'plugin':'disk'",
                        "'node':'n7'",
                        "'ownership':{'uid':999,'gid':0,'mode':'0770'}",
                        "'secretsRef':'ceph'",
                        "'secretsRefs':{'nodeStage':'ceph-user'}",
                        "'capacity':{'min':1024}",
                        "'capabilities':[{'accessMode':'multi-node-multi-writer','accessType':'mount'}]",
                        "'mountFlags':['noatime','context=\\'a,b\\'']",
                        "'parameters':{'csi.io/Pool':'Fast'}",
                        "'topology':{'required':[{'rack':'1','zone':'a'}]}");
    }

    @Test
    void thePluginMayBeLeftOutOnlyWhereThereIsADefault() {
        assertThat(n1.create("v").error()).contains("-o plugin=NAME", "--default-plugin");

        start("n2").create("v").ok();

        assertThat(cluster.volume("v").get("plugin").asText()).isEqualTo("usual");
    }

    @ParameterizedTest
    @CsvSource({"sise=1", "colour=red", "parameter.=1", "size.min=1"})
    void anUnknownOptionListsTheKnownOnes(String option) {
        assertThat(n1.create("v", "plugin=disk", option).error())
                .contains(option.split("=")[0])
                .contains(CreateOptions.KNOWN);
        assertThat(cluster.volume("v")).isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "size=big,Option size",
        "reclaim=yes,Use retain",
        "PLUGIN=x,twice",
        "owner-uid=postgres,Use a number",
        "owner-mode=rwx,Use octal",
        "node=a/b,Option node",
        "mount-flags=pass=s3cr3t,in clear"
    })
    void aBadOptionIsExplained(String option, String explanation) {
        assertThat(n1.create("v", "plugin=disk", option).error()).contains(explanation);
        assertThat(log).noneMatch(line -> line.contains("s3cr3t"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "class=fast",
                "node=n2",
                "owner-uid=1",
                "owner-gid=1",
                "owner-mode=700",
                "secrets-ref.nodeStage=a"
            })
    void aVolumeThatExistsMustAgreeWithEachOption(String option) {
        n1.create("v", "plugin=disk", "owner-mode=0770").ok();
        n1.create("v", "owner-mode=770").ok();

        assertThat(n1.create("v", option).error()).contains("differs in option " + option.split("=")[0]);
    }

    @Test
    void aCreateThatLosesARaceIsJudgedByTheWinnersVolume() {
        cluster.beforeCreate = () -> cluster.plantVolume("v");
        n1.create("v", "plugin=disk").ok();

        cluster.beforeCreate = () -> cluster.plantVolume("w");
        assertThat(n1.create("w", "plugin=other").error()).contains("differs in option plugin");
    }

    @Test
    void onAnyHostRemoveDestroysOnlyWhatWasMadeToBeDestroyed() {
        n1.create("scratch", "plugin=disk", "reclaim=delete").ok();
        FakeEngine n2 = start("n2");
        n2.create("scratch").ok();
        assertThat(n2.create("db", "reclaim=delete").error()).contains("exists already", "reclaim");
        assertThat(n2.create("scratch", "reclaim=retain").error()).contains("exists already", "reclaim");

        n2.call("Remove", "db").ok();
        n2.call("Remove", "scratch").ok();
        n2.call("Remove", "scratch").ok();

        assertThat(cluster.destroyed()).containsExactly("scratch");
        assertThat(n1.call("Get", "db").error()).contains("no such volume");
    }

    @Test
    void aNameThatIsUsedAgainDoesNotInheritReclaim() {
        n1.create("v", "plugin=disk", "reclaim=delete").ok();
        n1.call("Remove", "v").ok();
        n1.create("v", "plugin=disk").ok();
        n1.call("Remove", "v").ok();

        assertThat(cluster.destroyed()).hasSize(1);
    }

    @Test
    void aMountedVolumeShowsItsPathAndCannotBeRemoved() {
        assertThat(n1.call("Path", "db").ok().path("Mountpoint").asText()).isEmpty();
        n1.call("Mount", "db", "a").ok();

        JsonNode volume = n1.call("Get", "db").ok().path("Volume");
        assertThat(volume.at("/Status/attachments/0/node").asText()).isEqualTo("n1");
        assertThat(volume.path("Mountpoint").asText())
                .isEqualTo(folder.toString())
                .isEqualTo(n1.call("Path", "db").ok().path("Mountpoint").asText());
        assertThat(n1.call("Remove", "db").error()).contains("in use");
        assertThat(cluster.attached()).hasSize(1);
    }

    @Test
    void aListHasAVolumeThatTheApisListLacksYet() {
        assertThat(n1.call("List", "").ok().findValuesAsText("Name")).containsExactly("db");
    }

    @Test
    void anOutageIsNotTakenForAMissingVolume() {
        cluster.away = true;
        start("n1");

        assertThat(n1.call("Get", "db").ok().at("/Volume/Status/reason").asText())
                .contains("away");
        assertThat(n1.call("Get", "other").error()).contains("away");
        assertThat(n1.call("Remove", "db").error()).contains("away");
    }

    @Test
    void theManualNamesEachOptionAndFlag() throws IOException {
        String manual = Files.readString(Path.of("../docs/docker.md"));

        assertThat(CreateOptions.KNOWN).allSatisfy(option -> assertThat(manual).contains("`" + option + "`"));
        assertThat(new CommandLine(new DockerPluginCommand()).getCommandSpec().options())
                .filteredOn(flag -> !flag.usageHelp())
                .allSatisfy(flag -> assertThat(manual).contains("`" + flag.longestName()));
    }

    @Test
    void aRemoveNamesTheUidIfTheServerGaveOne() {
        n1.call("Remove", "db").ok();
        assertThat(cluster.lastVolumeDelete).doesNotContain("uid");

        cluster.uid = "u7";
        n1.create("db", "plugin=disk").ok();
        n1.call("Remove", "db").ok();
        assertThat(cluster.lastVolumeDelete).contains("uid=u7");
    }

    @Test
    void aRemoveInAnUnknownClusterFails() {
        cluster.mistyped = true;

        assertThat(n1.call("Remove", "absent").error()).contains("No cluster worker");
    }
}
