package berth.testkit.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import berth.csi.v1.ListVolumesRequest;
import berth.csi.v1.ListVolumesResponse;
import berth.testkit.os.Folders;
import berth.testkit.os.FuseMounts;
import berth.testkit.os.MountPoints;
import berth.testkit.os.Mounter;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.rpc.Fault;
import berth.testkit.rpc.FaultEffect;
import berth.testkit.rpc.Rpc;
import io.grpc.Context;
import io.grpc.Status.Code;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class StrictDriverTest extends DriverFixture {
    @ParameterizedTest
    @EnumSource
    void dataFollowsTheDisk(Mounter mounter) {
        assumeTrue(mounter == Mounter.SYMBOLIC_LINKS || mounter == Mounter.bestIn(folder), "mounting needs root");
        restart(DriverFeature.usual(), mounter);

        Path first = on("n1").up();
        Folders.write(first.resolve("note"), "hello");
        on("n1").down();
        Path second = on("n2").up();

        assertThat(first).doesNotExist();
        assertThat(second.resolve("note")).hasContent("hello");
        assertThat(MountPoints.isMountPoint(second)).isEqualTo(mounter == Mounter.BIND_MOUNTS);
        driver.admin().loseMounts("n2");
        assertThat(second.resolve("note")).doesNotExist();
        assertThat(MountPoints.under(folder)).isEmpty();
    }

    @Test
    void aFolderWithAMountInItIsNotDeleted() {
        assumeTrue(Mounter.bestIn(folder) == Mounter.BIND_MOUNTS, "mounting needs root");
        restart(DriverFeature.usual(), Mounter.BIND_MOUNTS);
        Path note = Folders.write(on("n1").up().resolve("note"), "hello");

        assertThatThrownBy(() -> Folders.delete(folder.resolve("hosts"))).hasMessageContaining("has mounts");
        assertThat(note).hasContent("hello");
    }

    @Test
    void faultsComeBeforeOrAfterTheWorkAndRunOut() {
        driver.on(Rpc.CONTROLLER_PUBLISH).of("another").fail(Code.DATA_LOSS);
        driver.on(Rpc.CONTROLLER_PUBLISH).of("db").times(1).fail(Code.UNAVAILABLE);
        driver.on(Rpc.CONTROLLER_PUBLISH).at("n1").times(1).inject(FaultEffect.errorAfterWork(Code.INTERNAL));

        assertThat(codeOf(on("n1")::attach)).isEqualTo(Code.UNAVAILABLE);
        assertThat(driver.admin().attachedTo("db")).isEmpty();
        assertThat(codeOf(on("n1")::attach)).isEqualTo(Code.INTERNAL);
        assertThat(driver.admin().attachedTo("db")).containsExactly("n1");
        on("n1").attach();
        on("n1").attach();
        assertThat(driver.calls("db")).hasSize(4);
        assertThat(driver.steps("db")).containsExactly("ControllerPublishVolume n1");
    }

    @Test
    void aCancelledCallHasNoEffectAndMayBeUndoneAtOnce() {
        Fault held = driver.on(Rpc.CONTROLLER_PUBLISH).hold();
        var use = on("n1");
        Context.CancellableContext context = Context.current().withCancellation();
        var attaching = CompletableFuture.supplyAsync(() -> codeOf(context.wrap(use::attach)));
        held.awaitHits(1);

        context.close();
        use.detach();

        assertThat(attaching.join()).isEqualTo(Code.CANCELLED);
        assertThat(driver.calls("db").get(0).abandoned()).isTrue();
        assertThat(driver.admin().attachedTo("db")).isEmpty();
        assertThat(driver.breaches()).isEmpty();
    }

    @Test
    void aStepWhoseForerunnerWasLostIsRefusedAndIsNoBreach() {
        var use = on("n1");
        use.attach();
        driver.admin().dropAttachments("n1");
        assertThat(codeOf(use::stage)).isEqualTo(Code.NOT_FOUND);

        use.attach();
        use.stage();
        driver.admin().loseStage("db", "n1");
        assertThat(codeOf(() -> use.publish("target", false))).isEqualTo(Code.FAILED_PRECONDITION);

        assertThat(codeOf(use::up)).isEqualTo(Code.OK);
        assertThat(driver.breaches()).isEmpty();
    }

    @Test
    void aDeadMountCountsAsDoneUntilItIsUndone() {
        assumeTrue(
                FuseMounts.possibleIn(folder) || "true".equals(System.getenv("CI")), "FUSE needs root and /dev/fuse");
        restart(DriverFeature.usual(), Mounter.BIND_MOUNTS);
        var use = on("n1");
        Path target = use.up();
        Folders.write(target.resolve("note"), "hello");

        driver.admin().killStage("db", "n1");
        use.up();
        assertThatThrownBy(() -> Folders.read(target.resolve("note"))).isInstanceOf(UncheckedIOException.class);
        assertThat(MountPoints.typeAt(target)).contains("fuse");

        use.down();
        assertThat(use.up().resolve("note")).hasContent("hello");
    }

    @Test
    void aStoppedPluginIsUnavailable() {
        var use = on("n1");
        use.attach();
        driver.node("n1").stop();
        assertThat(codeOf(use::stage)).isEqualTo(Code.UNAVAILABLE);
    }

    @Test
    void aDiskWithAPasswordRefusesCallsWithoutIt() {
        driver.admin().requirePassword("db", "open sesame");
        assertThat(codeOf(on("n1")::attach)).isEqualTo(Code.UNAUTHENTICATED);
    }

    @ParameterizedTest
    @CsvSource({"WHOLE,5,''", "SMALL_PAGES,2,2", "CUT_SHORT,2,''", "ENDLESS,2,1", "OVERLAPPING,2,1", "STALE_TOKENS,2,2"
    })
    void pagesAsItIsTold(ListPaging paging, int entries, String token) {
        for (int i = 0; i < 4; i++) {
            driver.admin().seed("more-" + i);
        }
        driver.page(paging);

        ListVolumesResponse page = caller.controller().listVolumes(ListVolumesRequest.getDefaultInstance());

        assertThat(page.getEntriesList()).hasSize(entries);
        assertThat(page.getNextToken()).isEqualTo(token);
    }
}
