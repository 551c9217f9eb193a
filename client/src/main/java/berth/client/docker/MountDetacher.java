package berth.client.docker;

import berth.client.docker.counts.MountCounts;
import berth.client.docker.counts.SharedAttachment;
import berth.client.output.CellFormat;
import berth.client.rest.ApiClient;
import berth.client.rest.ApiException;
import berth.client.rest.ApiRoute;
import berth.model.problem.ProblemCode;
import berth.model.rest.volume.AttachmentJson;
import berth.model.rest.volume.VolumeJson;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Sends pending detaches until the API accepts them, and detaches orphans: unused attachments of this host. */
final class MountDetacher {
    /**
     * Podman gives a call 5 s. If an Unmount outlasts that, Podman believes the volume still mounted, and starts its
     * next container on the old path without asking.
     */
    private static final Duration UNMOUNT_WAIT = Duration.ofSeconds(3);

    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final Duration SWEEP = Duration.ofMinutes(1);

    private final ApiClient api;
    private final MountCounts counts;
    private final String node;
    private final Executor threads;
    private final Consumer<String> log;
    private volatile String lastError = "";

    MountDetacher(ApiClient api, MountCounts counts, String node, Executor threads, Consumer<String> log) {
        this.api = api;
        this.counts = counts;
        this.node = node;
        this.threads = threads;
        this.log = log;
    }

    /** Retries pending detaches, and looks for orphans, until the thread is interrupted. */
    void retryAndSweep() {
        long sweepAt = System.nanoTime();
        try {
            while (true) {
                counts.saveIfBehind();
                detachAll(counts.pendingDetaches(), Duration.ZERO);
                if (System.nanoTime() - sweepAt >= 0 && attempt("Cannot list this node's attachments.", this::sweep)) {
                    sweepAt = System.nanoTime() + SWEEP.toNanos();
                }
                Thread.sleep(RETRY.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Sends one volume's pending detaches. Returns when they are done, or after a few seconds, and never fails. */
    void detachNow(String volume) {
        List<SharedAttachment> pending = counts.pendingDetaches().stream()
                .filter(shared -> shared.volume().equals(volume))
                .toList();
        CompletableFuture.supplyAsync(() -> detachAll(pending, UNMOUNT_WAIT), threads)
                .completeOnTimeout(false, UNMOUNT_WAIT.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    /** Returns whether the volume had any orphan of this host. */
    boolean detachOrphans(VolumeJson volume) {
        return detachOrphans(volume.attachments());
    }

    /** Throws if the cluster does not exist. Only a DELETE says so, and this one names an attachment that never was. */
    void requireCluster(String volume) {
        try {
            api.delete(ApiRoute.attachment(volume, "docker-" + UUID.randomUUID()), Duration.ZERO);
        } catch (ApiException e) {
            if (e.is(ProblemCode.UNKNOWN_CLUSTER) || e.isTransient()) {
                throw e;
            }
        }
    }

    /** Finds what the counts do not show: attachments of an earlier boot, and a PUT that arrived after its DELETE. */
    private void sweep() {
        detachOrphans(api.list(ApiRoute.attachments().with("node", node)));
    }

    private boolean detachOrphans(List<AttachmentJson> attachments) {
        List<AttachmentJson> orphans = attachments.stream()
                .filter(each -> each.node().equals(node))
                .filter(each -> counts.isOrphan(each.name(), CellFormat.text(each.owner())))
                .toList();
        for (AttachmentJson each : orphans) {
            if (!AttachmentJson.DETACHING.equals(each.state())) {
                detach(each.volume(), each.name(), Duration.ZERO);
            }
        }
        return !orphans.isEmpty();
    }

    private boolean detachAll(List<SharedAttachment> pending, Duration wait) {
        boolean accepted = true;
        for (SharedAttachment shared : pending) {
            accepted &= attempt(
                    "A detach is owed, and is tried again each second.",
                    () -> detach(shared.volume(), shared.attachment(), wait));
        }
        return accepted;
    }

    private void detach(String volume, String attachment, Duration wait) {
        try {
            api.delete(ApiRoute.attachment(volume, attachment), wait);
        } catch (ApiException e) {
            if (!e.is(ProblemCode.UNKNOWN_VOLUME)) {
                throw e;
            }
        }
        if (counts.forget(attachment)) {
            log.accept("Let go of volume " + volume + " (" + attachment + ").");
        }
    }

    private boolean attempt(String context, Runnable work) {
        try {
            work.run();
            lastError = "";
            return true;
        } catch (RuntimeException e) {
            String cause = String.valueOf(e.getMessage());
            if (!cause.equals(lastError)) {
                lastError = cause;
                log.accept(context + " " + cause);
            }
            return false;
        }
    }
}
