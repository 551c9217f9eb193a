package berth.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import berth.csi.v1.CreateVolumeRequest;
import berth.testkit.driver.Lie;
import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Folders;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.rpc.Fault;
import berth.testkit.rpc.FaultEffect;
import berth.testkit.rpc.Rpc;
import berth.testkit.stack.Await;
import berth.testkit.stack.RawResponse;
import berth.testkit.stack.RawRestClient;
import berth.testkit.stack.TestVolume;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Plugin settings, classes, secrets by operation and ownership. */
abstract class SettingsScenarios extends Scenarios {
    private final StrictDriver disk = SharedStack.get().disk;

    @Test
    void validationCanBeSkippedAndNamesFollowThePattern() {
        StrictDriver driver = installed("'validate':false,'volumeName':'pvc-{uuid}'");

        TestVolume old = volume(driver).register();
        TestVolume made = volume(driver).apply();

        assertThat(old.calls(Rpc.VALIDATE)).isEmpty();
        assertThat(made.calls(Rpc.CREATE)
                        .get(0)
                        .request(CreateVolumeRequest.class)
                        .getName())
                .isEqualTo("pvc-" + api().get(made.route()).text("uid"));
    }

    @Test
    void aNewTimeoutReachesAVolumeThatIsAttachedAlready() {
        StrictDriver driver = installed("");
        TestVolume db = volume(driver).apply();
        db.attach("app", "n1");
        api().await(
                        "/nodes/n1",
                        "the claim",
                        node -> node.at("volumes").toString().contains('"' + db.id() + '"'));

        set(driver, "'timeouts':{'NodeUnstageVolume':'200ms'}");
        Fault slow = driver.on(Rpc.NODE_UNSTAGE).hold();
        db.beginDetach("app");

        RawResponse failing = db.await("app", "lastError/rpc", "NodeUnstageVolume");
        assertThat(failing.text("lastError/code")).isEqualTo("DEADLINE_EXCEEDED");
        assertThat(failing.text("lastError/message")).containsPattern("after 0\\.\\d+s|200ms");
        slow.lift();
        db.awaitDetached("app");
    }

    @Test
    void anUncheckedAnswerThatFallsShortIsAWarning() {
        StrictDriver driver = installed("'checkAnswers':false");
        TestVolume db = volume(driver);
        driver.admin().lie(db.id(), Lie.SMALLER_VOLUME);

        RawResponse answer =
                db.put(TestVolume.UNTIL_DONE, "'capacity':{'min':'8MiB'}").expect(200);

        assertThat(answer.at("warnings").toString()).contains("8MiB", "4MiB");
    }

    @Test
    void aSerialControllerGetsOneCallAtATime() {
        StrictDriver driver = installed("'serial':true");
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        driver.on(Rpc.CREATE).inject((call, work) -> {
            most.accumulateAndGet(running.incrementAndGet(), Math::max);
            FaultEffect.delay(Duration.ofMillis(300)).apply(call, work);
            running.decrementAndGet();
        });

        List<TestVolume> volumes =
                Stream.generate(() -> volume(driver)).limit(4).toList();
        volumes.forEach(each -> each.put(TestVolume.NO_WAIT).expect(200, 202));
        volumes.forEach(TestVolume::apply);

        assertThat(most).hasValue(1);
    }

    @Test
    void settingsComeBackFromTheWorkersWhenThePluginsWorkflowIsLost() {
        StrictDriver driver = installed("'validate':false");
        String workflow = "plugin/main/" + driver.name();
        // The worker that starts it again has seen its settings.
        stack().temporal().terminate(workflow);
        Await.that("a worker to start it again")
                .until(() -> stack().temporal()
                        .json("workflow", "describe", "--workflow-id=" + workflow)
                        .at("/workflowExecutionInfo/status")
                        .asText()
                        .endsWith("RUNNING"));

        stack().temporal().erase(workflow);

        api().await("/plugins/" + driver.name() + "/settings", "validate", "false");
    }

    @Test
    void aClassIsCopiedOnceUnderTheVolumesOwnFields() {
        String name = unique("class");
        String route = "/classes/" + name;
        api().put(
                        route,
                        "{'plugin':'disk','fsType':'xfs','parameters':{'tier':'gold','label':'class'},'secrets':{'password':'spring'}}")
                .expect(200);
        TestVolume db = volume(disk);
        disk.admin().requirePassword(db.id(), "spring");
        db.apply("'class':'" + name + "'");

        api().put(route, "{'plugin':'disk','fsType':'ext4'}").expect(200);
        db.apply("'class':'" + name + "'");
        api().delete(route).expect(200);

        RawResponse shown = api().get(db.route());
        assertThat(shown.text("fsType")).isEqualTo("xfs");
        assertThat(shown.at("parameters"))
                .isEqualTo(RawRestClient.parse("{\"tier\":\"gold\",\"label\":\"" + db.id() + "\"}"));
        assertThat(shown.toString()).doesNotContain("spring");
        volume(disk).put("", "'class':'" + name + "'").expectProblem(422, "unknown-class");
    }

    @Test
    void aBackupPutsBackAClassWithItsSecrets() {
        String name = unique("class");
        api().put("/classes/" + name, "{'plugin':'disk','secrets':{'password':'autumn'}}")
                .expect(200);
        JsonNode record = Await.that("the class in a backup")
                .until(() -> backedUp(name), Optional::isPresent)
                .orElseThrow();
        api().delete("/classes/" + name).expect(200);

        api().send("POST", "/restore", "{\"records\":[" + record + "]}").expect(200);

        TestVolume db = created("'class':'" + name + "'");
        assertThat(record.toString()).doesNotContain("autumn");
        assertThat(db.calls(Rpc.CREATE).get(0).secrets()).containsEntry("password", "autumn");
    }

    @Test
    void eachOperationGetsItsOwnSecrets() {
        String common = secret("common");
        TestVolume db = created("'secretsRef':'%s','secretsRefs':{'provisioner':'%s','nodeStage':'%s'}"
                .formatted(common, secret("admin"), secret("mount")));

        db.attach("app", "n1");

        assertThat(Stream.of(Rpc.CREATE, Rpc.CONTROLLER_PUBLISH, Rpc.NODE_STAGE, Rpc.NODE_PUBLISH)
                        .map(rpc -> db.calls(rpc).get(0).secrets().get("user")))
                .containsExactly("admin", "common", "mount", "common");
    }

    @Test
    void ownershipIsSetBeforeAWritableAttachmentIsAttached() throws IOException {
        needMounts();
        TestVolume db = created("'ownership':{'uid':999,'gid':998,'mode':'0750'}");

        Path top = db.attach("app", "n1");

        assertThat(Files.readAttributes(top, "unix:uid,gid,mode"))
                .isEqualTo(Map.of("uid", 999, "gid", 998, "mode", 040750));
    }

    private StrictDriver installed(String settings) {
        StrictDriver driver = SharedStack.get().install(unique("own"), DriverFeature.usual());
        set(driver, settings);
        return driver;
    }

    private void set(StrictDriver driver, String settings) {
        api().put("/plugins/" + driver.name() + "/settings", "{" + settings + "}")
                .expect(200);
    }

    private String secret(String user) {
        String name = unique("ref");
        Folders.write(Folders.create(stack().secretsDir().resolve(name)).resolve("user"), user);
        return name;
    }

    private Optional<JsonNode> backedUp(String name) {
        List<JsonNode> records = new ArrayList<>();
        String query = "";
        do {
            RawResponse page = api().get("/backup" + query).expect(200);
            records.addAll(page.list("items"));
            query = page.text("next").isEmpty() ? "" : "?after=" + page.text("next");
        } while (!query.isEmpty());
        return records.stream()
                .filter(each -> each.toString().contains('"' + name + '"'))
                .findFirst();
    }
}
