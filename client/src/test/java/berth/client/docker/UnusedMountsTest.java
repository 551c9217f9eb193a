package berth.client.docker;

import static org.assertj.core.api.Assertions.assertThat;

import berth.client.docker.counts.HostIdentity;
import berth.client.docker.counts.MountCounts;
import berth.client.docker.counts.MountCountsFile;
import berth.client.docker.counts.SharedAttachment;
import berth.client.host.VolumeUse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnusedMountsTest {
    private final List<String> log = new ArrayList<>();
    private Supplier<VolumeUse> search = () -> VolumeUse.UNUSED;
    private long now;
    private MountCountsFile file;
    private MountCounts counts;
    private SharedAttachment shared;
    private UnusedMounts unused;

    @BeforeEach
    void mountOnce(@TempDir Path folder) {
        file = new MountCountsFile(folder);
        counts = new MountCounts(file, new HostIdentity("default", "n1", "machine", "boot"), log::add);
        unused = new UnusedMounts(counts, path -> search.get(), () -> now, log::add);
        shared = counts.pinNew("db");
        mount();
        counts.unpin(shared);
    }

    @AfterEach
    void close() {
        file.close();
    }

    @Test
    void aCountIsDroppedOnlyAfterAMinuteUnused() {
        assertThat(isHeldAt(0)).isTrue();
        assertThat(isHeldAt(59)).isTrue();
        assertThat(isHeldAt(60)).isFalse();
        assertThat(counts.pendingDetaches()).hasSize(1);
    }

    @Test
    void aUseOrAMountStartsTheMinuteAfresh() {
        isHeldAt(0);
        search = () -> VolumeUse.used("Process 7 has it.");
        isHeldAt(30);
        search = () -> VolumeUse.UNUSED;
        assertThat(isHeldAt(70)).isTrue();
        mount();
        assertThat(isHeldAt(130)).isTrue();
        assertThat(isHeldAt(190)).isFalse();
    }

    @Test
    void aBlindSearchDropsNothingAndSaysSoOnce() {
        search = () -> VolumeUse.unknown("Run as root.");

        isHeldAt(0);
        assertThat(isHeldAt(600)).isTrue();
        assertThat(unused.dropIfUnused("db")).contains("cannot tell", "Run as root.");
        assertThat(counts.held("db")).isPresent();
        assertThat(log).hasSize(1);
    }

    @Test
    void aMountDuringOrAfterTheSearchKeepsTheCount() {
        search = () -> {
            mount();
            return VolumeUse.UNUSED;
        };
        assertThat(unused.dropIfUnused("db")).contains("is mounting it");

        search = () -> VolumeUse.UNUSED;
        counts.pinHeld("db");
        assertThat(unused.dropIfUnused("db")).contains("is mounting it");
    }

    /** Podman's repeated Mount leaves the holders as they were. */
    private void mount() {
        counts.addHolder(shared, SharedAttachment.PODMAN, "/target");
    }

    private boolean isHeldAt(int second) {
        now = Duration.ofSeconds(second).toNanos();
        unused.look();
        return counts.held("db").isPresent();
    }
}
