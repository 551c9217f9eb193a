package berth.client.plugin.test;

import berth.client.rest.ApiException;
import berth.client.rest.ApiRoute;
import berth.client.rest.RawJson;
import berth.model.rest.volume.AttachmentBody;
import berth.model.rest.volume.AttachmentJson;
import berth.model.rest.volume.SnapshotBody;
import berth.model.rest.volume.SnapshotJson;
import berth.model.rest.volume.VolumeBodyBuilder;
import berth.model.rest.volume.VolumeJson;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * All that one run makes. Each thing is noted before it is asked for, since a request with no answer may still take
 * effect. At most one attachment exists at a time.
 */
final class Scratch {
    /** Something that the run made and has not removed, with the command that removes it. */
    record Leftover(String kind, String name, String command) {}

    /** A volume, a snapshot or, with {@code attachment}, an attachment of the volume {@code name}. */
    private record Made(String kind, String name, @Nullable String attachment) {}

    private final String id = "plugin-test-" + UUID.randomUUID().toString().substring(24);
    private final Changes changes;
    private final RawJson template;

    /** Newest first, which is the order of removal: a copy may hold on to its source. */
    private final Deque<Made> made = new ArrayDeque<>();

    private final Map<String, String> externalIds = new HashMap<>();
    private boolean holdsOthersData;
    private int attaches;

    Scratch(Changes changes, RawJson template) {
        this.changes = changes;
        this.template = template;
    }

    /** The first volume's ID, which starts the names of all else. */
    String id() {
        return id;
    }

    /** Creates or grows a volume, from the template with {@code fields} laid over it. */
    VolumeJson put(String volume, VolumeBodyBuilder fields) {
        note(new Made("volume", volume, null));
        VolumeJson answer = changes.put(volume, ApiRoute.volume(volume), template.patchedWith(fields.build(null)));
        externalIds.put(volume, Objects.toString(answer.externalId(), ""));
        return answer;
    }

    SnapshotJson snapshot(Map<String, String> parameters) {
        note(new Made("snapshot", id, null));
        return changes.put("snapshot " + id, ApiRoute.snapshot(id), SnapshotBody.of(id, parameters));
    }

    /** Each has a name of its own, and so a path that no other host has had. */
    AttachmentJson attach(String volume, String node, boolean readOnly) {
        detach();
        String name = "test-" + ++attaches;
        note(new Made("attachment", volume, name));
        AttachmentBody body = new AttachmentBody(node, readOnly ? true : null, null, null, null, null, null);
        return changes.put(volume + " on " + node, ApiRoute.attachment(volume, name), body);
    }

    void detach() {
        made.stream().filter(each -> each.attachment() != null).toList().forEach(this::remove);
    }

    /** The driver gave the first volume a place that was in use. It will be forgotten, and not destroyed. */
    void keepData() {
        holdsOthersData = true;
    }

    boolean keepsData() {
        return holdsOthersData;
    }

    List<String> externalIds() {
        return List.copyOf(externalIds.values());
    }

    /** Tries each removal, whatever became of the one before, and returns why some failed. */
    List<RuntimeException> removeAll() {
        List<RuntimeException> failures = new ArrayList<>();
        for (Made each : List.copyOf(made)) {
            try {
                remove(each);
            } catch (ApiException | CheckFailure e) {
                failures.add(e);
            }
        }
        return failures;
    }

    /** {@code flags} end each command. */
    List<Leftover> leftovers(String flags) {
        return made.stream().map(each -> leftover(each, flags)).toList();
    }

    private void note(Made thing) {
        if (!made.contains(thing)) {
            made.push(thing);
        }
    }

    private void remove(Made thing) {
        String name = thing.name();
        if (thing.attachment() != null) {
            changes.delete(name, ApiRoute.attachment(name, thing.attachment()), false);
        } else if (thing.kind().equals("snapshot")) {
            changes.delete("snapshot " + name, ApiRoute.snapshot(name), false);
        } else {
            changes.delete(name, ApiRoute.volume(name), !holdsOthersData);
        }
        made.remove(thing);
    }

    private Leftover leftover(Made thing, String flags) {
        String name = thing.name();
        if (thing.attachment() != null) {
            return new Leftover(
                    thing.kind(),
                    name + "/" + thing.attachment(),
                    "berth detach " + name + " --name " + thing.attachment() + flags);
        }
        String destroy = thing.kind().equals("volume") && !holdsOthersData ? " --destroy" : "";
        return new Leftover(thing.kind(), name, "berth " + thing.kind() + " delete " + name + destroy + flags);
    }
}
