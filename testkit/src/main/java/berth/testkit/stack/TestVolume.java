package berth.testkit.stack;

import berth.testkit.driver.StrictDriver;
import berth.testkit.rpc.ReceivedCall;
import berth.testkit.rpc.Rpc;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Sends the requests about one volume, and reads the calls that its driver got. Its ID is also its label.
 *
 * <p>{@code members} are further members of a request's body, such as {@code 'queue':true}.
 */
public record TestVolume(RawRestClient api, StrictDriver driver, String id) {
    /** A query that waits for the work to finish. */
    public static final String UNTIL_DONE = "?wait=" + Await.LIMIT.toSeconds() + "s";

    public static final String NO_WAIT = "?wait=0s";

    public static String mode(String accessMode) {
        return "'capabilities':[{'accessMode':'%s','accessType':'mount'}]".formatted(accessMode);
    }

    public String route() {
        return "/volumes/" + id;
    }

    public String route(String attachment) {
        return route() + "/attachments/" + attachment;
    }

    public RawResponse put(String query, String... members) {
        return api.put(route() + query, body(members));
    }

    /** The body of the volume's PUT. */
    public String body(String... members) {
        return object("'plugin':'%s','parameters':{'label':'%s'}".formatted(driver.name(), id), members);
    }

    /** Creates the volume, or changes it. */
    public TestVolume apply(String... members) {
        put(UNTIL_DONE, members).expect(200);
        return this;
    }

    /** Seeds a disk, and registers it. */
    public TestVolume register(String... members) {
        String own = "'plugin':'%s','externalId':'%s'"
                .formatted(driver.name(), driver.admin().seed(id));
        api.put(route() + UNTIL_DONE, object(own, members)).expect(200);
        return this;
    }

    public RawResponse putAttachment(String name, String node, String query, String... members) {
        return api.put(route(name) + query, object("'node':'" + node + "'", members));
    }

    /** Returns the attachment's path. */
    public Path attach(String name, String node, String... members) {
        return Path.of(
                putAttachment(name, node, UNTIL_DONE, members).expect(200).text("path"));
    }

    /** For an attach that the test is holding up. */
    public RawResponse beginAttach(String name, String node, String... members) {
        return putAttachment(name, node, NO_WAIT, members).expect(202);
    }

    public void detach(String name) {
        api.delete(route(name) + UNTIL_DONE).expect(200);
    }

    /** For a detach that the test is holding up. */
    public void beginDetach(String name) {
        api.delete(route(name) + NO_WAIT).expect(202);
    }

    public void destroy() {
        api.delete(route() + UNTIL_DONE + "&destroy=true").expect(200);
    }

    /** Waits until a member of an attachment has a value. */
    public RawResponse await(String attachment, String member, String value) {
        return api.await(route(attachment), member, value);
    }

    public Path awaitAttached(String attachment) {
        return Path.of(await(attachment, "state", "attached").text("path"));
    }

    public void awaitDetached(String attachment) {
        api.awaitGone(route(attachment));
    }

    /** As {@link StrictDriver#steps}, less the create. */
    public List<String> steps() {
        return driver.steps(id).stream()
                .filter(step -> !step.equals(Rpc.CREATE.toString()))
                .toList();
    }

    public List<ReceivedCall> calls(Rpc rpc) {
        return driver.calls(id, rpc);
    }

    /** Every call that could have changed something, refused and repeated ones too. */
    public List<ReceivedCall> changes() {
        return driver.calls(id).stream().filter(call -> call.rpc().changes()).toList();
    }

    private static String object(String first, String... others) {
        return Stream.concat(Stream.of(first), Stream.of(others)).collect(Collectors.joining(",", "{", "}"));
    }
}
