package berth.workflows.volume.state;

import berth.model.problem.Problem;
import berth.model.report.VolumeStats;
import berth.model.spec.AutoGrow;
import berth.workflows.entity.Phase;
import berth.workflows.entity.Tracked;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a volume's {@code autoGrow} last did, so that it acts once for each time that the volume fills. */
public final class AutoGrowth extends Tracked {
    /** The size of the file system at that time. It acts again once that is larger, or has had room since. */
    private long actedAtBytes;

    /** The number of the change that it asked for. */
    private long change;

    private @Nullable String obstacle;

    /** Whether the workflow must hear of this reading. Nodes ask, so that the others write no history. */
    public boolean isNews(StorageState storage, VolumeStats.Usage bytes) {
        AutoGrow policy = storage.spec().autoGrow();
        if (policy == null || storage.phase() != Phase.READY) {
            return false;
        }
        boolean spent = bytes.total() <= actedAtBytes;
        if (bytes.percentUsed() < policy.whenUsed()) {
            return spent || warning(storage).isPresent();
        }
        return !spent && !storage.mustGrow() && !storage.fileSystemLags();
    }

    public void asked(long totalBytes, long number) {
        rearm();
        actedAtBytes = totalBytes;
        change = number;
    }

    public void couldNot(long totalBytes, String why) {
        asked(totalBytes, 0);
        obstacle = why;
    }

    public void rearm() {
        actedAtBytes = 0;
        change = 0;
        obstacle = null;
        changed();
    }

    public Optional<String> warning(StorageState storage) {
        return Optional.ofNullable(obstacle)
                .or(() -> change == 0
                        ? Optional.empty()
                        : storage.refusalSince(change).map(Problem::detail))
                .map(why -> "It is filling, and autoGrow cannot grow it. " + why);
    }
}
