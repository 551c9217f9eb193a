package berth.testkit.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.testkit.driver.Feature;
import berth.testkit.driver.Mounter;
import berth.testkit.driver.StrictDriver;
import berth.testkit.stack.Answer;
import berth.testkit.stack.Rest;
import berth.testkit.stack.Volume;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Shows the chaos run's own checks answers that a broken berth might give. */
class ClaimsTest {
    @TempDir
    private Path folder;

    private StrictDriver driver;
    private Site site;
    private Claims claims;
    private Path mount;

    @BeforeEach
    void claimOneAttachment() throws IOException {
        driver = new StrictDriver("disk", folder, Feature.usualWithout(Feature.CONTROLLER), Mounter.SYMBOLIC_LINKS);
        driver.backstage().seed("db");
        mount = Files.createSymbolicLink(
                folder.resolve("mount"), driver.backstage().data("db"));
        site = new Site("n1");
        claims = new Claims(new Volume(new Rest(""), driver, "db"), false, new Tally());
        claims.add(new Claims.Claim("a", "u1", site, site.era(), false));
    }

    @AfterEach
    void stop() {
        driver.close();
    }

    @Test
    void anAttachmentMayGoOnlyForACause() {
        assertThatThrownBy(() -> claims.inspect(shown())).hasMessageContaining("lost");
        assertThatThrownBy(() -> claims.inspect(shown(attachment("u1", "failed"))))
                .hasMessageContaining("lost");

        site.beginEviction();
        site.endEviction();
        claims.inspect(shown());
    }

    @Test
    void dataThatIsGoneIsNoticed() throws IOException {
        claims.inspect(shown(attachment("u1", "attached")));
        Files.delete(mount.resolve("ledger"));

        assertThatThrownBy(() -> claims.inspect(shown(attachment("u1", "attached"))))
                .hasMessageContaining("Data lost");
    }

    @Test
    void onlyARebootExcusesAMissingMount() throws IOException {
        Files.delete(mount);
        assertThatThrownBy(() -> claims.inspect(shown(attachment("u1", "attached"))))
                .hasMessageContaining("nothing is mounted");

        site.noteReboot();
        claims.inspect(shown(attachment("u1", "attached")));
    }

    @Test
    void aVolumeIsSettledOnlyWhenBerthAndTheDriverAgreeWithTheClaims() {
        String attached = attachment("u1", "attached");
        assertThat(claims.settled(shown(attached)))
                .as("not attached at the driver")
                .isFalse();
        assertThat(claims.settled(shown("{'uid':'u1','waitingFor':'volume'}")))
                .as("queued behind nobody")
                .isFalse();

        driver.backstage().attachStray("db", "n1");

        assertThat(claims.settled(shown(attached))).isTrue();
        assertThat(claims.settled(shown(attached, attachment("u0", "attached"))))
                .as("a lost detach")
                .isFalse();
    }

    private String attachment(String uid, String state) {
        return "{'uid':'%s','state':'%s','node':'n1','path':'%s'}".formatted(uid, state, mount);
    }

    private static Answer shown(String... attachments) {
        return new Answer("GET", 200, Rest.parse("{'attachments':[" + String.join(",", attachments) + "]}"), Map.of());
    }
}
