package berth.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import berth.csi.v1.NodeStageVolumeRequest;
import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Folders;
import berth.testkit.rpc.ReceivedCall;
import berth.testkit.rpc.Rpc;
import berth.testkit.stack.RawResponse;
import berth.testkit.stack.TestVolume;
import io.grpc.Status;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

abstract class SecretScenarios extends Scenarios {
    private final StrictDriver disk = SharedStack.get().disk;

    @Test
    void secretsReachTheDriverAndNothingElse() {
        String inline = "inline-" + UUID.randomUUID();
        String inFlag = "flag-" + UUID.randomUUID();
        String onFile = "file-" + UUID.randomUUID();
        String harmless = "harmless-" + UUID.randomUUID();
        TestVolume sealed = created(
                "'secrets':{'password':'%s'},'mountFlags':['pass=%s','tag=%s']".formatted(inline, inFlag, harmless));
        TestVolume referred = created("'secretsRef':'" + store(unique("ref"), onFile) + "'");
        List<RawResponse> answers = new ArrayList<>();

        for (TestVolume db : List.of(sealed, referred)) {
            db.attach("app", "n1");
            answers.add(api().get(db.route()));
            db.detach("app");
            disk.on(Rpc.NODE_STAGE).of(db.id()).inject(SecretScenarios::refuseAndTellAll);
            answers.add(db.putAttachment("app", "n1", TestVolume.UNTIL_DONE).expect(422));
            answers.add(api().get(db.route() + "/timeline").expect(200));
        }

        assertThat(sealed.calls(Rpc.CONTROLLER_UNPUBLISH).get(0).secrets()).containsValue(inline);
        assertThat(referred.calls(Rpc.NODE_STAGE).get(0).secrets()).containsValue(onFile);
        assertThat(flags(sealed.calls(Rpc.NODE_STAGE).get(0))).contains("pass=" + inFlag);
        assertThat(answers.toString()).contains("cannot log in").doesNotContain(inline, inFlag, onFile);
        assertThat(filesWith(harmless))
                .as("the search can see into Temporal's database")
                .isNotEmpty();
        assertThat(Stream.of(inline, inFlag, onFile).flatMap(secret -> filesWith(secret).stream()))
                .isEmpty();
    }

    @Test
    void aChangedInlineSecretFreesAStuckDetach() {
        TestVolume db = created("'secrets':{'password':'spring'}");
        getStuck(db, "autumn");

        db.put("", "'secrets':{'password':'autumn'}").expect(200);

        db.awaitDetached("app");
        assertSteps(db, up("n1"), down("n1"));
    }

    @Test
    void aChangedSecretFileFreesAStuckDetach() {
        String reference = store(unique("ref"), "spring");
        TestVolume db = created("'secretsRef':'" + reference + "'");
        getStuck(db, "autumn");

        store(reference, "autumn");

        db.awaitDetached("app");
        assertSteps(db, up("n1"), down("n1"));
    }

    @Test
    void anAnswerSentBackKeepsTheSecretsThatItMasks() {
        TestVolume db = created("'secrets':{'password':'spring'},'mountFlags':['token=t0ps3cret']");
        disk.admin().requirePassword(db.id(), "spring");

        api().put(db.route(), api().get(db.route()).body().toString()).expect(200);

        db.attach("app", "n1");
        assertThat(flags(db.calls(Rpc.NODE_STAGE).get(0))).containsExactly("token=t0ps3cret");
    }

    private void getStuck(TestVolume db, String newPassword) {
        db.attach("app", "n1");
        disk.admin().requirePassword(db.id(), newPassword);
        db.beginDetach("app");
        db.await("app", "lastError/code", "UNAUTHENTICATED");
    }

    private String store(String reference, String password) {
        Path folder = Folders.create(stack().secretsDir().resolve(reference));
        Folders.write(folder.resolve("password"), password + "\n");
        return reference;
    }

    /** Searches every process's log, and the database that holds every history, memo and search attribute. */
    private List<Path> filesWith(String text) {
        Stream<Path> database = Stream.of("temporal.db-wal", "temporal.db").map(stack().folder()::resolve);
        return Stream.concat(database, stack().logFiles().stream())
                .filter(file -> Folders.read(file).contains(text))
                .toList();
    }

    private static void refuseAndTellAll(ReceivedCall call, Runnable work) {
        throw Status.INVALID_ARGUMENT
                .withDescription("cannot log in with " + call.secrets() + " and -o " + String.join(",", flags(call)))
                .asRuntimeException();
    }

    private static List<String> flags(ReceivedCall stage) {
        return stage.request(NodeStageVolumeRequest.class)
                .getVolumeCapability()
                .getMount()
                .getMountFlagsList();
    }
}
