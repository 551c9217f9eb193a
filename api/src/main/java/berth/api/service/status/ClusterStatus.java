package berth.api.service.status;

import berth.model.id.ClusterId;
import berth.model.id.Id;
import berth.model.id.VolumeId;
import berth.model.report.UsageReading;
import berth.model.rest.cluster.StatusJson;
import berth.model.rest.volume.SearchJson;
import berth.temporal.Parallel;
import berth.workflows.snapshot.rules.SnapshotView;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Answers from reads that all callers share, so that Temporal's load does not grow with the number of consoles. */
public final class ClusterStatus {
    /** The console asks twice as often. */
    private static final Duration PERIOD = Duration.ofSeconds(4);

    private static final int MOST_SNAPSHOTS = 100;

    private final Surveyor surveyor;
    private final PacedReads<ClusterId, Troubles> surveys = paced(3);
    private final PacedReads<ClusterId, Map<VolumeId, UsageReading>> readings = paced(3);
    private final PacedReads<ClusterId, List<Surveyor.Indexed>> volumes = paced(10);
    private final PacedReads<ClusterId, List<SnapshotView>> snapshots = paced(10);
    private final PacedReads<List<Id>, Surveyor.Detail> details = paced(3);

    public record Judged(Survey survey, List<StatusJson.Trouble> problems) {}

    /** {@code snapshots} is absent while they are still being listed. */
    public record Overview(
            Surveyor.Detail detail,
            @Nullable UsageReading usage,
            @Nullable List<SnapshotView> snapshots) {}

    public ClusterStatus(Surveyor surveyor) {
        this.surveyor = surveyor;
    }

    public Judged of(ClusterId cluster) {
        Troubles troubles = troubles(cluster);
        return new Judged(troubles.survey(), troubles.all());
    }

    /** By volume. A volume that was detached within the last minutes may still have one. */
    public List<UsageReading> usage(ClusterId cluster) {
        return Parallel.await(readings.begin(cluster, earlier -> surveyor.usage(cluster))).values().stream()
                .sorted(Comparator.comparing(UsageReading::volume))
                .toList();
    }

    public List<SearchJson.Match> search(ClusterId cluster, VolumeSearch search) {
        Troubles troubles = troubles(cluster);
        return search.run(
                search.withinSurvey()
                        ? List.of()
                        : Parallel.await(volumes.newest(cluster, () -> surveyor.volumes(cluster))),
                troubles);
    }

    public Overview overview(ClusterId cluster, VolumeId id) {
        Surveyor.Detail detail =
                Parallel.await(details.begin(List.of(cluster, id), earlier -> surveyor.volume(cluster, id)));
        CompletableFuture<Optional<List<SnapshotView>>> listed = snapshots
                .newest(cluster, () -> surveyor.snapshots(cluster))
                .thenApply(Optional::of)
                .completeOnTimeout(Optional.empty(), 1200, TimeUnit.MILLISECONDS);
        return new Overview(
                detail,
                troubles(cluster).survey().mountedUsage().get(id),
                Parallel.await(listed)
                        .map(all -> all.stream()
                                .filter(each -> id.equals(each.volume()))
                                .sorted(Comparator.comparing(SnapshotView::askedAt)
                                        .reversed())
                                .limit(MOST_SNAPSHOTS)
                                .toList())
                        .orElse(null));
    }

    private Troubles troubles(ClusterId cluster) {
        return Parallel.await(surveys.begin(cluster, earlier -> new Troubles(surveyor.survey(cluster), earlier)));
    }

    private static <K, V> PacedReads<K, V> paced(int restFactor) {
        return new PacedReads<>(PERIOD, restFactor, InstantSource.system());
    }
}
