package berth.cli.drivers;

import static berth.cli.drivers.PluginTestRun.berth;
import static org.assertj.core.api.Assertions.assertThat;

import berth.cli.install.ProgramResult;
import berth.testkit.driver.Lie;
import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Daemon;
import berth.testkit.os.Folders;
import berth.testkit.rpc.Fault;
import berth.testkit.rpc.FaultEffect;
import berth.testkit.rpc.Rpc;
import berth.testkit.stack.Await;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The strict driver's mounts show the whole disk of the host, so a growth is never more than unverified. */
abstract class StrictDriverScenarios {
    private final DriversStack shared = DriversStack.get();

    @Test
    void aGoodDriverPassesAndOnlyScratchVolumesAreTouched() {
        StrictDriver driver = shared.driver("full");
        driver.admin().seed("bystander");
        shared.api().put("/classes/kept", """
                {"plugin": "full", "protected": true, "capacity": {"min": "8MiB", "max": "8MiB"}}""").expect(200);

        String table = berth("plugin test full --class kept").succeeded();

        assertThat(table.lines().limit(12).map(line -> line.replaceFirst("^(\\S+) +(\\S+) .*", "$1 $2")))
                .containsExactly(
                        "CHECK RESULT",
                        "create passed",
                        "attach passed",
                        "write passed",
                        "detach passed",
                        "read-only passed",
                        "move passed",
                        "grow unverified",
                        "snapshot passed",
                        "restore passed",
                        "clone passed",
                        "delete passed");
        assertThat(table)
                .containsPattern("grow +unverified +[0-9.m]+s +8MiB to 16MiB while attached")
                .endsWith("10 passed, 1 unverified.\n");
        assertThat(driver.calls("bystander")).isEmpty();
        assertThat(driver.leaks()).isEmpty();
        assertThat(berth("plugin test plain --class kept").refused(2)).contains("is for plugin full");
    }

    @Test
    void whatIsNotAdvertisedIsSkipped() {
        PluginTestRun run = PluginTestRun.of("plain --node n2")
                .expect(
                        0,
                        "move skipped",
                        "grow skipped",
                        "snapshot skipped",
                        "restore skipped",
                        "clone skipped",
                        "delete unverified");
        assertThat(run.text("move", "detail")).contains("no second node");
        assertThat(run.text("clone", "detail")).contains("CLONE_VOLUME");
        assertThat(shared.driver("plain").leaks()).isEmpty();
    }

    @Test
    void aRunThatChecksNothingDoesNotSucceed() {
        PluginTestRun run = PluginTestRun.of("manual").expectExit(1);
        assertThat(run.report().findValuesAsText("result")).containsOnly("skipped");
        assertThat(run.text("create", "detail")).contains("CREATE_DELETE_VOLUME");
    }

    @Test
    void aZonedDiskIsMadeWhereTheNodeIsAndGrowsDetached() {
        PluginTestRun run = PluginTestRun.of("zoned --node n2 --node n1").expectExit(0);
        assertThat(run.text("move", "result")).isEqualTo("skipped");
        assertThat(run.text("move", "detail")).contains("topology");
        assertThat(run.text("grow", "detail")).contains("while detached");
        assertThat(shared.driver("zoned").leaks()).isEmpty();
    }

    @Test
    void dataOnAnotherHostIsNeverReportedAsChecked() {
        Path remote = shared.cluster.dataDir("n2");
        // The namespace starts with copies of the mounts on n2, which would hold up other scenarios' detaches.
        List<String> onN1 = List.of(
                "unshare",
                "-m",
                "--propagation=slave",
                "sh",
                "-c",
                "umount -l \"$0\" && exec \"$@\"",
                remote.toString());

        PluginTestRun fromHere = PluginTestRun.behind(onN1, "remote --node n1 --node n2");
        PluginTestRun fromThere = PluginTestRun.behind(onN1, "remote --node n2 --node n1");

        assertThat(fromHere.text("write", "result")).isEqualTo("passed");
        assertThat(fromHere.text("move", "result")).isEqualTo("unverified");
        fromThere.expect(
                0,
                "write skipped",
                "read-only unverified",
                "move unverified",
                "grow skipped",
                "snapshot skipped",
                "restore skipped",
                "clone unverified",
                "delete unverified");
        assertThat(shared.driver("remote").leaks()).isEmpty();
    }

    @Test
    void liesAreFoundByTheAnswersAndThenByTheData() {
        StrictDriver driver = shared.driver("liar");
        driver.admin().lie("v", Lie.WRITABLE_MOUNT, Lie.UNFINISHED_GROWTH, Lie.NO_CONTENT_SOURCE);

        PluginTestRun checked = PluginTestRun.of("liar --node n1 --parameter label=v")
                .expect(
                        1,
                        "read-only failed",
                        "move skipped",
                        "grow failed",
                        "restore failed",
                        "clone failed",
                        "delete unverified");
        assertThat(checked.text("read-only", "remedy")).contains("ignores readOnly");
        assertThat(checked.text("grow", "setting")).isEqualTo("checkAnswers=false");
        checked.applySettingOf("clone");

        PluginTestRun trusted =
                PluginTestRun.of("liar --node n1 --parameter label=v").expectExit(1);
        assertThat(trusted.text("read-only", "result")).isEqualTo("failed");
        assertThat(trusted.text("restore", "detail")).isEqualTo("The copy lacks the data of the snapshot's moment.");
        assertThat(trusted.text("clone", "detail")).isEqualTo("The copy lacks the data of its source.");
        assertThat(trusted.report().path("warnings")).isNotEmpty();
        assertThat(driver.leaks()).isEmpty();
    }

    @Test
    void aWrongSecretIsNamedAndNeverShown() {
        StrictDriver driver = shared.driver("locked");
        driver.admin().requirePassword("v", "right-password");
        Path file = Folders.write(shared.stack.folder().resolve("password"), "wrong-password\n");
        String arguments = "locked --node n1 --parameter label=v --secret-file password=" + file;

        PluginTestRun run = PluginTestRun.of(arguments).expectExit(1);

        assertThat(run.text("create", "remedy")).contains("secrets that CreateVolume gets");
        assertThat(run.text("attach", "detail")).isEqualTo("It needs create.");
        assertThat(driver.calls("v", Rpc.CREATE).get(0).secrets()).containsEntry("password", "wrong-password");
        assertThat(run.process().out() + run.process().err()).doesNotContain("wrong-password");
        assertThat(run.report().path("leftovers")).isEmpty();
    }

    @Test
    void aCallThatOutlastsItsDeadlineIsNamedWithItsSetting() {
        StrictDriver driver = shared.driver("slow");
        shared.api().put("/plugins/slow/settings", """
                {"timeouts": {"CreateSnapshot": "1s"}}""").expect(200);
        Fault slow = driver.on(Rpc.CREATE_SNAPSHOT).hold();
        Daemon test = start("plugin test slow --node n1");
        slow.awaitHits(4);

        test.terminate();
        Await.that("the clean-up begins").until(() -> test.output().contains("snapshot: failed"));
        slow.lift();

        assertThat(test.awaitExit(Await.LIMIT)).isEqualTo(143);
        assertThat(test.output())
                .contains("DEADLINE_EXCEEDED", "berth plugin settings slow --set timeouts.CreateSnapshot=10m --api");
        assertThat(driver.leaks()).isEmpty();
    }

    @Test
    void aDeleteThatKeepsTheDataFails() {
        StrictDriver driver = shared.driver("keeper");
        driver.on(Rpc.DELETE).inject(FaultEffect.falseSuccess());

        PluginTestRun run =
                PluginTestRun.of("keeper --node n1 --parameter label=v").expectExit(1);

        assertThat(run.text("delete", "detail"))
                .contains("still lists " + driver.admin().externalId("v"));
        assertThat(run.text("delete", "setting")).isEqualTo("volumeName=pvc-{uuid}");
    }

    @Test
    void aNewVolumeThatHoldsDataIsNeitherWrittenNorDestroyed() {
        StrictDriver driver = shared.driver("occupied");
        driver.on(Rpc.CREATE).inject((call, work) -> {
            work.run();
            Folders.write(driver.admin().data("v").resolve("accounts.db"), "precious");
        });

        PluginTestRun run = PluginTestRun.of("occupied --parameter label=v").expectExit(1);

        assertThat(run.text("write", "detail")).contains("not empty");
        assertThat(driver.admin().data("v").toFile().list()).containsExactly("accounts.db");
        assertThat(driver.calls("v", Rpc.DELETE)).isEmpty();
        assertThat(driver.admin().attachedTo("v")).isEmpty();
    }

    @Test
    void ctrlCInTheMiddleOfACreateLeavesNothing() {
        StrictDriver driver = shared.driver("stopped");
        Fault restore = driver.when(call -> call.rpc() == Rpc.CREATE
                        && driver.calls().stream().anyMatch(earlier -> earlier.rpc() == Rpc.CREATE_SNAPSHOT))
                .hold();
        Daemon test = start("plugin test stopped --node n1");
        restore.awaitHits(1);

        interrupt(test);
        Await.that("the clean-up begins").until(() -> test.output().contains("restore: failed"));
        restore.lift();

        assertThat(test.awaitExit(Await.LIMIT)).isEqualTo(130);
        assertThat(test.output()).containsPattern("clone +skipped +- +Interrupted");
        assertThat(driver.leaks()).isEmpty();
    }

    @Test
    void aSecondCtrlCNamesWhatIsLeftWithCommandsThatRemoveIt() {
        StrictDriver driver = shared.driver("stuck");
        Fault unpublish = driver.on(Rpc.NODE_UNPUBLISH).hold();
        Daemon test = start("plugin test stuck");
        unpublish.awaitHits(1);

        interrupt(test);
        Await.that("the clean-up begins").until(() -> test.output().contains("detach: failed"));
        interrupt(test);

        assertThat(test.awaitExit(Await.LIMIT)).isEqualTo(130);
        assertThat(driver.leaks()).isNotEmpty();
        unpublish.lift();
        List<ProgramResult> removals = Pattern.compile("(?m)^  berth ((detach|volume) .*)$")
                .matcher(test.output())
                .results()
                .map(command -> berth(command.group(1)))
                .toList();
        assertThat(removals).hasSize(2).allSatisfy(ProgramResult::succeeded);
        assertThat(driver.leaks()).isEmpty();
    }

    @Test
    void aMistakeIsRefusedBeforeAnythingIsMade() {
        assertThat(berth("plugin test ful").refused(1)).contains("ful");
        assertThat(berth("plugin test full --node n9").refused(1)).contains("n9");
        assertThat(berth("plugin test full --class none").refused(1)).contains("none");
        assertThat(berth("plugin test full --wait 11m").refused(2)).contains("--wait");
    }

    /** A shell that starts the tests in the background has them ignore SIGINT. */
    private Daemon start(String arguments) {
        return shared.stack.startProgram(
                "test", PluginTestRun.command(List.of("env", "--default-signal=INT"), arguments));
    }

    private static void interrupt(Daemon test) {
        ProgramResult.of("sh", "-c", "kill -s INT " + test.pid()).succeeded();
    }
}
