package berth.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Daemon;
import berth.testkit.os.Folders;
import berth.testkit.stack.TestNode;
import berth.testkit.stack.TestVolume;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** Machines that pass for one another. */
abstract class IdentityScenarios extends Scenarios {
    private final StrictDriver disk = SharedStack.get().disk;

    @Test
    void aCloneOfALiveHostGetsNoWorkAndIsNotTakenForAReboot() {
        TestNode host = SharedStack.get().addNode(unique("original"));
        TestVolume db = created();
        Path path = db.attach("app", host.name());
        writeNote(path);
        Path machine = newMachine();
        Folders.write(
                Folders.create(machine.resolve("data")).resolve("node.json"),
                Folders.read(host.dataDir().resolve("node.json")));

        Daemon clone = startLike(host, host.name(), machine);
        awaitWarning(host.name(), "second worker");

        assertThat(created().attach("app", host.name())).startsWithRaw(host.dataDir());
        assertNote(path);
        assertSteps(db, up(host.name()));
        clone.kill();
    }

    @Test
    void theLaterOfTwoNodesWithOneCsiNodeIdTakesNoVolume() {
        TestNode first = SharedStack.get().addNode(unique("first"));
        String later = unique("later");
        TestVolume db = created();
        db.attach("app", first.name());

        Daemon worker = startLike(first, later, newMachine());
        awaitWarning(later, "one CSI node ID");
        awaitWarning(first.name(), "one CSI node ID");

        TestVolume other = created();
        assertThat(other.putAttachment("app", later, "")
                        .expectProblem(409, "node-conflict")
                        .text("detail"))
                .contains(first.name());
        other.attach("app", first.name());
        assertSteps(db, up(first.name()));
        worker.kill();
    }

    @Test
    void aHostThatReplacesASilentOneInheritsNothingWithoutAFence() {
        TestNode old = SharedStack.get().addNode(unique("replaced"));
        String node = old.name();
        TestVolume db = created();
        writeNote(db.attach("app", node));
        old.worker().kill();

        Path machine = newMachine();
        startLike(old, node, machine);
        api().await(
                        db.route("app"),
                        "a call for a fence",
                        answer -> answer.text("reason").contains("fence " + node));
        assertThat(created().attach("app", node)).startsWithRaw(machine);
        assertSteps(db, up(node));

        disk.admin().fenced(node, true);
        api().put("/nodes/" + node + "/fence" + TestVolume.UNTIL_DONE + "&force=true", "")
                .expect(200);
        assertNote(db.attach("app", "n1"));
        assertSteps(db, up(node), "ControllerUnpublishVolume " + node, up("n1"));
        disk.admin().loseMounts(node);
    }

    private Path newMachine() {
        return Folders.create(stack().folder().resolve(unique("machine")));
    }

    /** Starts a worker with the plugin of a host, but with a data folder and a boot ID of its own. */
    private Daemon startLike(TestNode host, String node, Path machine) {
        List<String> arguments = new ArrayList<>(host.arguments());
        arguments.removeIf(argument -> argument.matches("--(node|data-dir|boot-id-file)=.*"));
        arguments.add("--node=" + node);
        arguments.add("--data-dir=" + machine.resolve("data"));
        arguments.add("--boot-id-file=" + Folders.write(machine.resolve("boot-id"), UUID.randomUUID() + "\n"));
        return stack().start(machine.getFileName().toString(), arguments);
    }

    private void awaitWarning(String node, String words) {
        api().await(
                        "/nodes/" + node,
                        "a warning: " + words,
                        answer -> answer.at("warnings").toString().contains(words));
    }
}
