package berth.testkit.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Mounter;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.stack.RawResponse;
import berth.testkit.stack.RawRestClient;
import berth.testkit.stack.TestVolume;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The chaos run's checks must catch the answers that a broken berth might give. */
class ExpectedAttachmentsTest {
    @TempDir
    private Path folder;

    private StrictDriver driver;
    private NodeDisruptions disruptions;
    private ExpectedAttachments expected;
    private Path mount;

    @BeforeEach
    void claimOneAttachment() throws IOException {
        driver = new StrictDriver(
                "disk", folder, DriverFeature.usualWithout(DriverFeature.CONTROLLER), Mounter.SYMBOLIC_LINKS);
        driver.admin().seed("db");
        mount = Files.createSymbolicLink(folder.resolve("mount"), driver.admin().data("db"));
        disruptions = new NodeDisruptions("n1");
        expected = new ExpectedAttachments(new TestVolume(new RawRestClient(""), driver, "db"), false, new Tally());
        expected.add(new ExpectedAttachments.Acknowledged("a", "u1", disruptions, disruptions.mark(), false));
    }

    @AfterEach
    void stop() {
        driver.close();
    }

    @Test
    void anAttachmentMayGoOnlyForACause() {
        assertThatThrownBy(() -> expected.inspect(shown())).hasMessageContaining("lost");
        assertThatThrownBy(() -> expected.inspect(shown(attachment("u1", "failed"))))
                .hasMessageContaining("lost");

        disruptions.beginEviction();
        disruptions.endEviction();
        expected.inspect(shown());
    }

    @Test
    void dataThatIsGoneIsNoticed() throws IOException {
        expected.inspect(shown(attachment("u1", "attached")));
        Files.delete(mount.resolve(DataCheck.FILE));

        assertThatThrownBy(() -> expected.inspect(shown(attachment("u1", "attached"))))
                .hasMessageContaining("Data lost");
    }

    @Test
    void aRebootExcusesAMissingMount() throws IOException {
        Files.delete(mount);
        assertThatThrownBy(() -> expected.inspect(shown(attachment("u1", "attached"))))
                .hasMessageContaining("nothing is mounted");

        disruptions.noteReboot();
        expected.inspect(shown(attachment("u1", "attached")));
    }

    @Test
    void damageExcusesAMissingMountOnlyUntilItIsRepaired() throws IOException {
        Files.delete(mount);
        expected.noteDamage("n1");
        expected.inspect(shown(attachment("u1", "attached")));

        expected.noteRepaired();
        assertThatThrownBy(() -> expected.inspect(shown(attachment("u1", "attached"))))
                .hasMessageContaining("nothing is mounted");
    }

    @Test
    void aWriteToTheHostsOwnDiskIsNoticed() throws IOException {
        Path host = Files.createDirectory(folder.resolve("host"));
        Files.delete(mount);
        Files.createSymbolicLink(mount, host);

        assertThatThrownBy(() -> expected.inspect(shown(attachment("u1", "attached"))))
                .hasMessageContaining("did not reach the disk");
        assertThatThrownBy(() -> DataCheck.requireNothingWrittenIn(host)).hasMessageContaining("host's own disk");
    }

    @Test
    void aSecondNodeThatCanStillWriteIsNoticed() throws IOException {
        Path other =
                Files.createSymbolicLink(folder.resolve("other"), driver.admin().data("db"));
        DataCheck data = new DataCheck(driver.admin(), "db", false);
        data.write(mount, "n1");

        assertThatThrownBy(() -> data.write(other, "n2")).hasMessageContaining("Two writers");
    }

    @Test
    void aVolumeIsSettledOnlyWhenBerthAndTheDriverAgreeWithTheClaims() {
        String attached = attachment("u1", "attached");
        assertThat(expected.settled(shown(attached)))
                .as("not attached at the driver")
                .isFalse();
        assertThat(expected.settled(shown("{'uid':'u1','waitingFor':'volume'}")))
                .as("queued behind nobody")
                .isFalse();

        driver.admin().attachStray("db", "n1");

        assertThat(expected.settled(shown(attached))).isTrue();
        assertThat(expected.settled(shown(attached, attachment("u0", "attached"))))
                .as("a lost detach")
                .isFalse();
    }

    private String attachment(String uid, String state) {
        return "{'uid':'%s','state':'%s','node':'n1','path':'%s'}".formatted(uid, state, mount);
    }

    private static RawResponse shown(String... attachments) {
        return new RawResponse(
                "GET", 200, RawRestClient.parse("{'attachments':[" + String.join(",", attachments) + "]}"), Map.of());
    }
}
