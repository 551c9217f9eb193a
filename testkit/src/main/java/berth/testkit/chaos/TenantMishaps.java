package berth.testkit.chaos;

import berth.testkit.chaos.ExpectedAttachments.Acknowledged;
import berth.testkit.chaos.Tally.Group;
import berth.testkit.driver.Lie;
import berth.testkit.driver.StorageAdmin;
import berth.testkit.stack.Await;
import berth.testkit.stack.RawResponse;
import berth.testkit.stack.TestVolume;
import berth.testkit.stack.UnansweredPut;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Brings mishaps about for one tenant, and checks berth's answers. The tenant's later checks see the rest. */
final class TenantMishaps {
    private final ChaosCluster chaos;
    private final TestVolume volume;
    private final ExpectedAttachments expected;
    private final TenantRequests requests;
    private final Random random;
    private final StorageAdmin storage;
    private final List<Lie> standingLies;
    private int siblings;

    TenantMishaps(
            ChaosCluster chaos,
            TestVolume volume,
            ExpectedAttachments expected,
            TenantRequests requests,
            Random random) {
        this.chaos = chaos;
        this.volume = volume;
        this.expected = expected;
        this.requests = requests;
        this.random = random;
        storage = volume.driver().admin();
        // Neither changes an answer until a mishap sets the scene.
        standingLies =
                random.nextBoolean() ? List.of(Lie.WRITABLE_MOUNT, Lie.UNCHECKED_STAGE) : List.of(Lie.WRITABLE_MOUNT);
        lie();
    }

    /** {@code grow} asks for a larger volume, and checks the answer against the disk. */
    void bringAbout(Mishap mishap, Runnable grow) {
        String id = volume.id();
        boolean happened = switch (mishap) {
            case DEAD_TARGET -> damage((node, path) -> storage.killMount(id, node, path));
            case DEAD_STAGE -> damage((node, path) -> storage.killStage(id, node));
            case LOST_TARGET -> damage((node, path) -> storage.loseMount(id, node, path));
            case LOST_STAGE -> damage((node, path) -> storage.loseStage(id, node));
            case SMALLER_VOLUME -> createShort(Lie.SMALLER_VOLUME, "'capacity':{'min':'2GiB'}");
            case NO_CONTENT_SOURCE -> createShort(Lie.NO_CONTENT_SOURCE, "'source':{'volume':'" + id + "'}");
            case WRITABLE_MOUNT -> attachReader();
            case UNFINISHED_GROWTH -> growShort(grow);
            case HUNG_UP_ATTACH -> hangUpOnAttach();
            case HUNG_UP_CREATE -> hangUpOnCreate();
            case TERMINATED_VOLUME -> terminateAndRecover();
        };
        if (happened) {
            chaos.tally().count(Group.MISHAPS, Tally.words(mishap));
        }
    }

    private boolean damage(BiConsumer<String, Path> harm) {
        RawResponse shown = volume.api().retrying().get(volume.route()).expect(200);
        for (Acknowledged attach : expected.all()) {
            synchronized (attach.disruptions()) {
                Optional<Path> path = ExpectedAttachments.livePath(shown, attach);
                if (path.isPresent() && !attach.evicted()) {
                    expected.noteDamage(attach.disruptions().name());
                    harm.accept(attach.disruptions().name(), path.get());
                    return true;
                }
            }
        }
        return false;
    }

    /** The run's last check for leaks finds a short volume that berth has kept. */
    private boolean createShort(Lie lie, String member) {
        TestVolume sibling = sibling();
        storage.lie(sibling.id(), lie);
        RawResponse answer = requests.counted("create", sibling.put("?wait=20s", member));
        if (!answer.undecided()) {
            answer.expect(202, 422);
        }
        destroy(sibling);
        return answer.status() == 422;
    }

    private boolean attachReader() {
        // Behind another attachment it may never get its turn.
        String wait = expected.all().isEmpty() ? "?wait=20s" : "?wait=3s";
        RawResponse answer = requests.counted(
                "attach", volume.putAttachment("reader", anyNode(), wait, "'queue':true", "'readOnly':true"));
        if (answer.status() == 200) {
            throw new AssertionError("A writable mount passed for a read-only one: " + answer);
        }
        detach("reader");
        return answer.text("detail").contains("writable");
    }

    private boolean growShort(Runnable grow) {
        lie(Lie.UNFINISHED_GROWTH);
        grow.run();
        lie();
        return true;
    }

    /** If the PUT outlives the DELETE, the volume never settles. */
    private boolean hangUpOnAttach() {
        boolean read = hangUp(volume.route("impatient"), "{'node':'" + anyNode() + "','queue':true}");
        detach("impatient");
        return read;
    }

    /** If the PUT outlives the DELETE, its disk leaks. */
    private boolean hangUpOnCreate() {
        TestVolume sibling = sibling();
        boolean read = hangUp(sibling.route(), sibling.body());
        destroy(sibling);
        return read;
    }

    private boolean hangUp(String route, String body) {
        try (UnansweredPut put = UnansweredPut.send(volume.api(), route + "?wait=30s", body)) {
            // berth orders a request from when it has the whole body, and a round trip gives it the time.
            volume.api().get("/nodes/none");
            Await.letPass(Duration.ofMillis(random.nextInt(50)));
            return put.wasRead();
        }
    }

    private boolean terminateAndRecover() {
        chaos.terminate("volume", volume.id());
        Await.letPass(Duration.ofMillis(random.nextInt(2000)));
        requests.finish("recover", () -> volume.api().post(volume.route() + "/recover"));
        return true;
    }

    private void detach(String name) {
        requests.acknowledge("detach", () -> volume.api().delete(volume.route(name) + TestVolume.NO_WAIT))
                .expect(200, 202);
    }

    private void destroy(TestVolume sibling) {
        requests.finish("destroy", () -> volume.api().delete(sibling.route() + "?wait=3s&destroy=true"));
    }

    private TestVolume sibling() {
        return new TestVolume(volume.api(), volume.driver(), volume.id() + "-side" + siblings++);
    }

    private String anyNode() {
        return requests.pick(chaos.nodes()).name();
    }

    private void lie(Lie... further) {
        storage.lie(
                volume.id(),
                Stream.concat(standingLies.stream(), Stream.of(further)).toArray(Lie[]::new));
    }
}
