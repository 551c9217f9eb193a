package berth.client.run;

import berth.client.rest.ApiClient;
import berth.client.rest.ApiException;
import berth.client.rest.ApiRoute;
import berth.model.rest.cluster.NodeJson;
import berth.model.rest.volume.AttachmentJson;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The hold of {@code --keep-running}: no outage ends it, and a detach waits for the command unless the node is fenced. */
final class LeaselessHold implements VolumeHold {
    static final Duration UNLIMITED = Duration.ofDays(36_500);

    private static final Duration CHECK = Duration.ofSeconds(2);
    private static final Duration API_TIMEOUT = Duration.ofSeconds(15);

    private final ApiClient api;
    private final String owner;
    private final String node;
    private final LostRecords lostRecords;
    private final Consumer<String> notes;
    private final List<String> volumes = new CopyOnWriteArrayList<>();
    private final List<FileChannel> openPaths = new CopyOnWriteArrayList<>();
    private final Set<String> awaited = new HashSet<>();
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private volatile @Nullable String loss;

    LeaselessHold(ApiClient client, String owner, String node, Consumer<String> notes) {
        this.api = client.withTimeout(API_TIMEOUT);
        this.owner = owner;
        this.node = node;
        lostRecords = new LostRecords(api, node);
        this.notes = notes;
        var unused = thread.scheduleWithFixedDelay(
                () -> volumes.forEach(this::check), CHECK.toMillis(), CHECK.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public void watch(String volume, String path) {
        try {
            // A detach waits for open files, and the command may have none open at that moment.
            openPaths.add(FileChannel.open(Path.of(path)));
        } catch (IOException e) {
            notes.accept("Cannot open " + path + ", so a detach waits only while the command has files open there.");
        }
        lostRecords.watch(volume, path);
        volumes.add(volume);
    }

    @Override
    public Optional<String> loss() {
        return Optional.ofNullable(loss);
    }

    @Override
    public boolean hasLapsed() {
        return false;
    }

    @Override
    public Duration timeLeft() {
        return UNLIMITED;
    }

    @Override
    public void close() {
        thread.shutdownNow();
        for (FileChannel path : openPaths) {
            try {
                path.close();
            } catch (IOException e) {
                // A dead mount reports an error, but the descriptor is closed all the same.
            }
        }
    }

    private void check(String volume) {
        try {
            Optional<AttachmentJson> found = api.find(ApiRoute.attachment(volume, owner));
            found.ifPresent(attachment -> lostRecords.found(volume));
            String state = found.map(AttachmentJson::state)
                    .orElseGet(
                            () -> lostRecords.mayExplain(volume) ? AttachmentJson.ATTACHED : AttachmentJson.DETACHED);
            if (AttachmentJson.DETACHED.equals(state) || AttachmentJson.FAILED.equals(state)) {
                loss = "Volume " + volume + " is lost: it is no longer attached. `berth explain " + volume
                        + "` shows why.";
            } else if (AttachmentJson.DETACHING.equals(state)) {
                onDetaching(volume);
            }
        } catch (ApiException e) {
            // The command runs on through an outage, which is what this hold is for.
        }
    }

    private void onDetaching(String volume) {
        if (NodeJson.FENCED.equals(api.get(ApiRoute.node(node)).state())) {
            loss = "Volume " + volume + " is lost: node " + node + " is fenced.";
        } else if (!thread.isShutdown() && awaited.add(volume)) {
            notes.accept("A detach of volume " + volume + " waits for the command to end.");
        }
    }
}
