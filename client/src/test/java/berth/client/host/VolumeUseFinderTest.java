package berth.client.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import berth.client.host.VolumeUse.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VolumeUseFinderTest {
    @RegisterExtension
    final TestHost host = new TestHost();

    /** Prints what a process under some restriction finds at the path. */
    public static void main(String[] arguments) {
        System.out.println(find(Path.of(arguments[0])).verdict());
    }

    @Test
    void aContainerUsesAVolumeUntilItEnds() throws IOException {
        Path path = host.publish();
        Process container = host.startContainer();

        assertThat(find(path).why()).contains("Process " + container.pid(), "mounted at", "container");
        TestHost.end(container);
        assertThat(find(path)).isEqualTo(VolumeUse.UNUSED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            exec 3< target/row                                      | env
            exec 3< target/row && rm target/row                     | env
            cd target                                               | env
            cp /bin/cat target && echo ready && exec target/cat     | env
            mount --bind target container                           | env
            cd target                                               | unshare --mount --propagation slave
            mkdir target/sub && mount --bind target/sub container   | unshare --mount --propagation slave
            true                                                    | unshare --mount --propagation private
            """)
    void whatAnUnmountWouldLeaveOrTripOverIsAUse(String script, String wrapper) throws IOException {
        Path path = host.publish();
        host.start(script, wrapper.split(" "));

        assertThat(find(path).verdict()).isEqualTo(Verdict.USED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true                                         | unshare --mount --propagation slave
            mkdir rootfs && mount --rbind "$PWD" rootfs  | unshare --mount --propagation slave
            exec 3< stage/row                            | env
            mkdir target2 && cd target2                  | env
            """)
    void theDriverAndCopiesThatFollowAnUnmountAreNoUse(String script, String wrapper) throws IOException {
        Path path = host.publish();
        host.start(script, wrapper.split(" "));

        assertThat(find(path)).isEqualTo(VolumeUse.UNUSED);
    }

    @Test
    void linksAreFollowedAndANeighbourOnTheSameDiskIsNoUser() throws IOException {
        host.publish();
        host.run("mkdir -p pool/a pool/ab && ln -s pool/a linked && ln -s . alias");
        host.start("mount --bind pool/ab container", "unshare", "--mount", "--propagation", "slave");
        Path linked = host.folder().resolve("alias/linked");

        assertThat(find(host.folder().resolve("alias/target"))).isEqualTo(VolumeUse.UNUSED);
        assertThat(find(linked)).isEqualTo(VolumeUse.UNUSED);
        host.start("mount --bind pool/a container", "unshare", "--mount", "--propagation", "slave");
        assertThat(find(linked).verdict()).isEqualTo(Verdict.USED);
    }

    @Test
    void aMountThatTheHostHasLostMayLiveOnInAContainer() throws IOException {
        Path path = host.publish();
        host.startContainer();
        host.run("umount target");

        assertThat(find(path).verdict()).isEqualTo(Verdict.UNKNOWN);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"unshare --pid --fork --mount-proc --propagation slave", "setpriv --bounding-set -sys_ptrace"})
    void aSearchThatCannotSeeEveryProcessNeverSaysUnused(String restriction) throws IOException {
        List<String> command = new ArrayList<>(List.of(restriction.split(" ")));
        command.addAll(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:-UsePerfData",
                "-cp",
                System.getProperty("java.class.path"),
                VolumeUseFinderTest.class.getName(),
                host.publish().toString()));

        assertThat(new ProcessBuilder(command).start().inputReader(UTF_8).lines())
                .containsExactly("UNKNOWN");
    }

    private static VolumeUse find(Path path) {
        return new VolumeUseFinder(Path.of("/proc")).find(path.toString());
    }
}
