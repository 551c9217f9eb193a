package berth.api.service;

import berth.io.SecretKeys;
import berth.temporal.EntityClient;
import berth.temporal.Namespace;
import berth.temporal.TemporalConnection;
import berth.temporal.Threads;
import java.net.URI;

/**
 * All that the API does, apart from HTTP. It keeps no state that matters: Temporal is the only store. Reads block;
 * changes hold a thread only until Temporal has them. Either may throw, or complete with, a {@link Refusal}.
 */
public final class Services implements AutoCloseable {
    private final TemporalConnection temporal;
    private final Changes changes = new Changes();
    private final Waits waits;
    private final Thread preparation;
    private final Volumes volumes;
    private final Attachments attachments;
    private final Snapshots snapshots;
    private final Nodes nodes;
    private final Plugins plugins;
    private final Owners owners;
    private final Clusters clusters;
    private final Traces traces;

    private Services(TemporalConnection temporal, SecretKeys keys, URI temporalUi) {
        this.temporal = temporal;
        EntityClient entities = temporal.entities();
        Directory directory = new Directory(entities);
        waits = new Waits(entities);
        volumes = new Volumes(entities, directory, changes, waits, keys);
        owners = new Owners(entities, changes, waits);
        attachments = new Attachments(entities, directory, changes, waits, owners);
        snapshots = new Snapshots(entities, directory, changes, waits);
        nodes = new Nodes(entities, directory, changes, waits);
        plugins = new Plugins(entities, directory);
        clusters = new Clusters(entities, changes, keys);
        traces = new Traces(temporalUi, temporal.settings().namespace());
        preparation = Threads.start("prepare-namespace", () -> Namespace.awaitUsable(temporal));
    }

    /** Returns at once, whether or not Temporal is up. Closing leaves the connection open. */
    public static Services start(TemporalConnection temporal, SecretKeys keys, URI temporalUi) {
        return new Services(temporal, keys, temporalUi);
    }

    public boolean isTemporalUsable() {
        return !preparation.isAlive() && Namespace.answers(temporal);
    }

    public Volumes volumes() {
        return volumes;
    }

    public Attachments attachments() {
        return attachments;
    }

    public Snapshots snapshots() {
        return snapshots;
    }

    public Nodes nodes() {
        return nodes;
    }

    public Plugins plugins() {
        return plugins;
    }

    public Owners owners() {
        return owners;
    }

    public Clusters clusters() {
        return clusters;
    }

    public Traces traces() {
        return traces;
    }

    /** Answers every waiting request with the state that it last saw. */
    @Override
    public void close() {
        preparation.interrupt();
        waits.close();
    }
}
