package berth.client.explain;

import static berth.client.output.CellFormat.text;

import berth.client.output.CellFormat;
import berth.client.output.TerminalText;
import berth.model.rest.common.CallErrorJson;
import berth.model.rest.common.ProgressJson;
import berth.model.rest.volume.AttachmentJson;
import berth.model.rest.volume.ConditionJson;
import berth.model.rest.volume.SourceJson;
import berth.model.rest.volume.VolumeJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out, from what a volume or an attachment waits for, the commands that would end the wait. Safest first. */
final class RemedyFinder {
    private static final int MOST_HOLDERS = 5;

    private final VolumeJson volume;
    private final String id;
    private final String plugin;
    private final String cluster;
    private final List<String> connectionFlags;
    private final Set<String> unreachableNodes;

    RemedyFinder(VolumeJson volume, String cluster, List<String> connectionFlags, Set<String> unreachableNodes) {
        this.volume = volume;
        this.id = volume.id();
        this.plugin = volume.plugin();
        this.cluster = cluster;
        this.connectionFlags = connectionFlags;
        this.unreachableNodes = unreachableNodes;
    }

    static List<Remedy> forTerminatedWorkflow(String id, List<String> connectionFlags) {
        Stream<String> words = Stream.concat(Stream.of("volume", "recover", id), connectionFlags.stream());
        return List.of(new Remedy("Restart its workflow from the last recorded state", line(words)));
    }

    List<Remedy> forVolume() {
        return forWait(volume);
    }

    List<Remedy> forAttachment(AttachmentJson attachment) {
        String state = attachment.state();
        if (AttachmentJson.FAILED.equals(state)) {
            return List.of(
                    attachAgain(attachment), detach("Or clear the failure; nothing is left on the node", attachment));
        }
        List<Remedy> remedies = new ArrayList<>(forWait(attachment));
        if (remedies.isEmpty() && unreachableNodes.contains(attachment.node())) {
            remedies.addAll(forAbsentNode(attachment.node()));
        }
        if (AttachmentJson.ATTACHING.equals(state) && attachment.waitingFor() != null) {
            remedies.add(detach("Or withdraw this attachment", attachment));
        }
        if (AttachmentJson.ATTACHED.equals(state)) {
            remedies.addAll(forMount(attachment));
        }
        return remedies;
    }

    /** The message is for people, so the advice covers each cause instead of matching on it. */
    private List<Remedy> forMount(AttachmentJson attachment) {
        ConditionJson condition = attachment.condition();
        String node = attachment.node();
        if (condition != null && condition.abnormal()) {
            return List.of(
                    client(
                            "berth makes a dead mount again by itself, once the driver and its storage work. Check the driver",
                            "node",
                            "status",
                            node),
                    client("If the volume is full, free some space or grow it", "volume", "grow", id, "--size", "SIZE"),
                    detach(
                            "If the mount hangs or has turned read-only, mend the storage and stop what uses it. Then detach it, and attach it again",
                            attachment));
        }
        if (attachment.restoredAt() == null) {
            return List.of();
        }
        return List.of(client(
                "Its mount was made again at " + CellFormat.time(attachment.restoredAt()) + ". Restart whatever on "
                        + node + " has used it since before then, containers too. Then check it",
                "volume",
                "stats",
                id));
    }

    private List<Remedy> forWorkload(String node) {
        Remedy stop = new Remedy(
                "Stop the process that the reason names, or its container or unit, on "
                        + (node.isEmpty() ? "its node" : node) + ". The detach then goes on; forcing it does not help",
                "kill PID");
        return node.isEmpty() ? List.of(stop) : List.of(stop, fence(node));
    }

    private List<Remedy> forWait(ProgressJson waiter) {
        String node = waiter instanceof AttachmentJson attachment ? attachment.node() : "";
        return switch (text(waiter.waitingFor())) {
            case "" -> List.of();
            case "volume" -> forHolders(waiter);
            case "slot" ->
                List.of(
                        client("See which volumes take up the slots of " + node, "attachment", "list", "--node", node),
                        client("Then detach one of them", "detach", "VOLUME", "--node", node));
            case "controller" ->
                List.of(
                        client(
                                "See whether the controller of " + plugin + " is served and healthy",
                                "plugin",
                                "status",
                                plugin),
                        new Remedy(
                                "If it is not, start the driver's controller, and a cluster worker with its socket",
                                line(Stream.of(
                                        "worker",
                                        "cluster",
                                        "--cluster",
                                        cluster,
                                        "--controller",
                                        plugin + "=ENDPOINT"))));
            case "node" -> node.isEmpty() ? forAttachedNodes() : forAbsentNode(node);
            case "plugin" -> List.of(forUnhealthyPlugin(node));
            case "workload" -> forWorkload(node);
            case "creation" -> forCreation(waiter);
            case "retry" ->
                forRefusals(waiter, "It is tried again by itself. Fix the last error's cause, then try at once");
            case "operator" -> forRefusals(waiter, "It is parked. Fix the last error's cause, then try again");
            case "earlier-call" ->
                List.of(client(
                        "No command can safely hurry this: it goes on once the earlier call can no longer take effect."
                                + " Look again",
                        "explain",
                        id));
            default ->
                List.of(client(
                        "This client has no advice for that wait. Follow the trace link in", "volume", "status", id));
        };
    }

    private List<Remedy> forHolders(ProgressJson waiter) {
        List<AttachmentJson> others = volume.attachments().stream()
                .filter(each -> !each.equals(waiter))
                .filter(each -> !AttachmentJson.FAILED.equals(each.state()) && !"volume".equals(each.waitingFor()))
                .limit(MOST_HOLDERS)
                .toList();
        List<Remedy> remedies = new ArrayList<>();
        for (AttachmentJson holder : others) {
            String who = "attachment " + holder.name() + " on " + holder.node();
            if (AttachmentJson.DETACHING.equals(holder.state())) {
                remedies.add(detach("Resolve what holds up the detach of " + who + ", and wait for it", holder));
            } else {
                remedies.add(detach("Stop what uses " + who + ", then detach it", holder));
            }
        }
        return remedies.isEmpty()
                ? List.of(client("No attachment is in its way, so this ends by itself. Look again", "explain", id))
                : remedies;
    }

    private List<Remedy> forAbsentNode(String node) {
        return List.of(
                new Remedy(
                        "Start the worker on " + node + ", with the data folder that it had",
                        line(Stream.of(
                                "worker",
                                "node",
                                "--cluster",
                                cluster,
                                "--node",
                                node,
                                "--data-dir",
                                "DIR",
                                "--plugin",
                                plugin + "=ENDPOINT"))),
                fence(node));
    }

    private Remedy fence(String node) {
        return client(
                "Or, only if " + node + " is powered off or cut from its storage, release its volumes without it",
                "node",
                "fence",
                node);
    }

    private List<Remedy> forAttachedNodes() {
        return unreachableNodes.isEmpty()
                ? List.of(client("Find the node that is away, and start its worker", "node", "list"))
                : unreachableNodes.stream()
                        .sorted()
                        .flatMap(node -> forAbsentNode(node).stream())
                        .toList();
    }

    private Remedy forUnhealthyPlugin(String node) {
        String advice = "If the driver behind plugin " + plugin
                + " is down or hangs, restart it; berth then goes on. Check its health";
        return node.isEmpty() ? client(advice, "plugin", "status", plugin) : client(advice, "node", "status", node);
    }

    private List<Remedy> forCreation(ProgressJson waiter) {
        SourceJson source = volume.source();
        if (!waiter.equals(volume) && volume.waitingFor() != null) {
            return forVolume();
        }
        if (waiter.equals(volume) && volume.replaced() != null) {
            return List.of(client("It is being reverted. See how far the copy is", "explain", volume.replaced()));
        }
        if (waiter.equals(volume) && source != null && source.snapshot() != null) {
            return List.of(client("Its source is not ready. See why", "snapshot", "status", source.snapshot()));
        }
        if (waiter.equals(volume) && source != null && source.volume() != null) {
            return List.of(client("Its source is not ready. See why", "explain", source.volume()));
        }
        return List.of(client("The driver is still creating the volume. Look again", "volume", "status", id));
    }

    private List<Remedy> forRefusals(ProgressJson waiter, String advice) {
        List<Remedy> remedies = new ArrayList<>();
        CallErrorJson error = waiter.lastError();
        if (error != null
                && Set.of("UNAUTHENTICATED", "PERMISSION_DENIED").contains(error.code())
                && !volume.secrets().isEmpty()) {
            remedies.add(client(
                    "If a secret has changed, give the new one", "volume", "modify", id, "--secret-file", "KEY=FILE"));
        }
        remedies.add(client(advice, "gc"));
        if (waiter instanceof AttachmentJson attachment && AttachmentJson.DETACHING.equals(attachment.state())) {
            remedies.add(detach("Or, if the driver will never accept the call, give up on it", attachment, "--force"));
        } else if (VolumeJson.DELETING.equals(waiter.state())) {
            remedies.add(client(
                    "Or forget the volume, though the driver may keep its data", "volume", "delete", id, "--force"));
        }
        return remedies;
    }

    private Remedy attachAgain(AttachmentJson attachment) {
        List<String> words =
                new ArrayList<>(List.of("attach", id, "--node", attachment.node(), "--name", attachment.name()));
        addIfSet(words, "--owner", attachment.owner());
        addIfSet(words, "--timeout", attachment.timeout());
        addIfSet(words, "--access-mode", attachment.accessMode());
        addIfSet(words, "--access-type", attachment.accessType());
        if (attachment.readOnly()) {
            words.add("--read-only");
        }
        if (attachment.queue()) {
            words.add("--queue");
        }
        return client("Fix the last error's cause, then try again", words.toArray(String[]::new));
    }

    /** With the uid, the command is harmless if it is pasted after the name has passed to another attachment. */
    private Remedy detach(String advice, AttachmentJson attachment, String... flags) {
        List<String> words = new ArrayList<>(List.of("detach", id, "--name", attachment.name()));
        addIfSet(words, "--uid", attachment.uid());
        words.addAll(List.of(flags));
        return client(advice, words.toArray(String[]::new));
    }

    private static void addIfSet(List<String> words, String option, @Nullable String value) {
        if (value != null) {
            words.addAll(List.of(option, value));
        }
    }

    private Remedy client(String advice, String... words) {
        return new Remedy(advice, line(Stream.concat(Stream.of(words), connectionFlags.stream())));
    }

    private static String line(Stream<String> words) {
        return words.map(TerminalText::shellWord).collect(Collectors.joining(" ", "berth ", ""));
    }
}
