package berth.activities.node;

import static java.util.Objects.requireNonNull;

import berth.activities.host.MountEntry;
import berth.activities.host.MountProbe;
import berth.workflows.info.MountFinding;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One look at a volume's mounts, compared with what was made. */
final class MountCheck {
    static final String FULL = "The file system is full.";

    private final HeldVolume held;
    private final VolumePaths paths;
    private final NavigableMap<String, MountEntry> mounts;
    private final Probes probes;

    /** Binds of one mount share a probe, and so at most one hung thread. */
    private final Map<String, Probes.Outcome<MountProbe>> probed = new HashMap<>();

    /** {@code probe} is absent if nothing is there, or it has not answered yet. */
    private record Seen(
            MountFinding.Fault fault,
            @Nullable String message,
            @Nullable MountProbe probe) {
        static final Seen UNSTAGED = new Seen(MountFinding.Fault.NONE, null, new MountProbe(null, 0, 0));

        boolean undecided() {
            return fault == MountFinding.Fault.NONE && message == null && probe == null;
        }
    }

    MountCheck(HeldVolume held, VolumePaths paths, NavigableMap<String, MountEntry> mounts, Probes probes) {
        this.held = held;
        this.paths = paths;
        this.mounts = mounts;
        this.probes = probes;
    }

    /** Empty while a probe is slow and not yet hung. {@code driver} is asked only of a mount that looks well. */
    Optional<MountFinding> of(HeldVolume.Target target, MountFinding last, Supplier<Optional<String>> driver) {
        Seen atTarget = target(target);
        Seen atStage = stage();
        if (atTarget.undecided() || (atStage.undecided() && atTarget.message() == null)) {
            return Optional.empty();
        }
        String message = atTarget.message() != null ? atTarget.message() : atStage.message();
        if (message == null) {
            boolean full =
                    !target.readOnly() && requireNonNull(atTarget.probe()).full(FULL.equals(last.message()));
            message = full ? FULL : driver.get().orElse(null);
        }
        return Optional.of(new MountFinding(target.mountedAt(), atTarget.fault(), atStage.fault(), message));
    }

    private Seen target(HeldVolume.Target target) {
        Path path = paths.target(target.name());
        MountEntry now = paths.targetMount(mounts, target.name()).orElse(null);
        if (now == null) {
            return target.mount() == null && VolumePaths.isLinkOrDevice(path)
                    ? probe("The target", path, path.toString(), null)
                    : new Seen(MountFinding.Fault.GONE, "The mount has vanished.", null);
        }
        boolean askedReadOnly = target.readOnly()
                || held.site().mount().shownFlags().stream()
                        .anyMatch(flag -> List.of(flag.split(",", -1)).contains("ro"));
        String access = null;
        if (!target.block() && now.readOnly() && !askedReadOnly) {
            access = "is read-only, and should be writable.";
        } else if (!target.block() && !now.readOnly() && target.readOnly()) {
            access = "is writable, and should be read-only.";
        }
        return compare("The mount", target.mount(), now, access);
    }

    private Seen stage() {
        MountEntry made = held.stage();
        if (made == null) {
            return Seen.UNSTAGED;
        }
        MountEntry now = mounts.get(made.point());
        return now == null
                ? new Seen(MountFinding.Fault.GONE, null, null)
                : compare(
                        "The staging mount",
                        made,
                        now,
                        now.readOnly() && !made.readOnly() ? "has turned read-only." : null);
    }

    private Seen compare(String subject, @Nullable MountEntry made, MountEntry now, @Nullable String access) {
        String difference = made != null && !made.showsSameAs(now)
                ? "has been replaced by a mount of type " + now.type() + "."
                : access;
        return probe(subject, Path.of(now.point()), now.device() + " " + now.root() + " " + now.source(), difference);
    }

    private Seen probe(String subject, Path path, String identity, @Nullable String difference) {
        Probes.Outcome<MountProbe> outcome = probed.computeIfAbsent(
                identity,
                same -> probes.poll(held.site().volume(), identity, MountProbe.class, () -> MountProbe.of(path)));
        MountProbe answer = outcome.answer();
        if (answer != null && answer.error() != null) {
            return new Seen(MountFinding.Fault.DEAD, subject + " is dead: " + answer.error() + ".", answer);
        }
        String problem = outcome.hung() ? "hangs: its file system does not answer." : difference;
        return new Seen(MountFinding.Fault.NONE, problem == null ? null : subject + " " + problem, answer);
    }
}
