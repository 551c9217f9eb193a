package berth.cli.drivers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import berth.cli.install.ProjectFolder;
import berth.testkit.os.Folders;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Drivers whose storage is each host's own. */
abstract class RealDriverScenarios {
    private final DriversStack shared = DriversStack.get();

    @Test
    void theLocalDriverOnTwoHostsIsToldToBeNodeLocalAndThenPasses() {
        PluginTestRun central = PluginTestRun.of("local --node n2").expectExit(1);
        assertThat(central.text("attach", "setting")).isEqualTo("nodeLocal=true");

        central.applySettingOf("attach");

        PluginTestRun.of("local --node n2 --node n1").expect(0, "move skipped", "grow unverified", "delete unverified");
        assertThat(Folders.walk(shared.storage("local", "n2"))).noneMatch(file -> file.endsWith("berth-plugin-test"));
    }

    @Test
    void aGrowthIsMeasuredOnAFileSystemAndOnADevice() {
        ProjectFolder.tool("mkfs.xfs");
        String image = "image --node n1 --parameter backing=image ";
        PluginTestRun.of(image + "--fs-type xfs --size 300MiB").expect(0, "move skipped");
        PluginTestRun.of(image + "--block --size 16MiB").expect(0, "move skipped");
    }

    /** No registry has democratic-csi, so this is skipped in CI too. */
    @Test
    void democraticCsiKeepsEachVolumeOnItsHostAndLeavesNoData() {
        assumeTrue(DriversStack.HAS_DEMOCRATIC_CSI, "democratic-csi is not on PATH");
        PluginTestRun central = PluginTestRun.of("hostpath --node n2").expectExit(1);
        assertThat(central.text("create", "setting")).isEqualTo("nodeLocal=true");

        central.applySettingOf("create");

        for (String node : DriversStack.NODES) {
            PluginTestRun.of("hostpath --node " + node).expect(0, "move skipped", "grow skipped", "delete unverified");
            shared.api().put("/volumes/on-" + node, """
                    {"plugin": "hostpath", "node": "%s", "capacity": {"min": "1MiB"}}""".formatted(node)).expect(200);
        }
        for (String node : DriversStack.NODES) {
            assertThat(volumesOn(node)).singleElement().asString().contains("on-" + node);
            shared.api().delete("/volumes/on-" + node + "?destroy=true").expect(200);
            assertThat(volumesOn(node)).isEmpty();
        }
    }

    /** Snapshots too. The driver keeps each kind in a folder. */
    private List<Path> volumesOn(String node) {
        Path root = shared.storage("hostpath", node);
        return Folders.walk(root).stream()
                .filter(path -> path.getNameCount() > root.getNameCount() + 1)
                .toList();
    }
}
