package berth.client.plugin.test;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import berth.client.rest.ApiException;
import berth.model.problem.ProblemCode;
import berth.model.rest.volume.AttachmentJson;
import berth.model.rest.volume.VolumeBodyBuilder;
import berth.model.rest.volume.VolumeJson;
import berth.model.text.Sizes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The checks from create to clone. They share one volume, and the sample that was last written to it. They ask for
 * everything, and leave it to the API to refuse what the driver does not advertise.
 */
final class VolumeChecks {
    private static final long LARGEST_GROWTH = 1L << 30;
    private static final String UNREAD = "No data was written, so none was compared.";
    private static final Advice LOST_DATA = new Advice("The driver lost data that had been synced. Check whether its"
            + " mount program keeps writes back, and whether it uploads them before an unmount.");
    private static final Advice BAD_COPY =
            new Advice("The driver answered OK without copying the data. Do not rely on such copies.");

    private final Scratch scratch;
    private final DataChecks data;
    private final Diagnosis diagnosis;
    private final String home;
    private final List<String> otherNodes;

    private long bytes;
    private @Nullable Long maxBytes;
    private @Nullable AttachmentJson first;
    private byte @Nullable [] sample;

    /** The volume is made for the first of {@code nodes}, and moved to the next that can reach it. */
    VolumeChecks(Scratch scratch, DataChecks data, Diagnosis diagnosis, List<String> nodes) {
        this.scratch = scratch;
        this.data = data;
        this.diagnosis = diagnosis;
        home = nodes.get(0);
        otherNodes = nodes.subList(1, nodes.size());
    }

    Verdict create() {
        VolumeJson volume = scratch.put(scratch.id(), new VolumeBodyBuilder());
        noteSize(volume);
        return Verdict.passed(Sizes.format(bytes) + ", as " + volume.externalId());
    }

    Verdict attach() {
        first = scratch.attach(scratch.id(), home, false);
        return Verdict.passed("On " + home);
    }

    Verdict write() {
        AttachmentJson attachment = requireNonNull(first);
        Optional<AttachedPath> mounted = data.reach(attachment);
        if (mounted.isEmpty()) {
            return Verdict.skipped("The path on " + home + " is not on this host.")
                    .with(new Advice(
                            "To check data, run the test as root on a node, and give that node first with --node."));
        }
        AttachedPath volume = mounted.get();
        if (!data.isEmpty(volume)) {
            scratch.keepData();
            throw CheckFailure.endingRun(
                    "The new volume is not empty, so nothing was written to it or deleted.",
                    new Advice("The driver may have given out a place that is in use. Check for a parameter that names"
                            + " one folder or bucket for all volumes. If the data is nobody's, delete it by hand."));
        }
        if (attachment.readOnly()) {
            return Verdict.skipped("The access mode is " + attachment.accessMode() + ".");
        }
        byte[] written = data.writeSample(volume);
        if (!data.holds(volume, written)) {
            throw CheckFailure.of("Other data was read back than was written.", LOST_DATA);
        }
        sample = written;
        return Verdict.passed(Sizes.format(written.length) + " synced and read back");
    }

    Verdict detach() {
        scratch.detach();
        return Verdict.passed("From " + home);
    }

    Verdict readOnly() {
        Optional<AttachedPath> volume = data.reach(scratch.attach(scratch.id(), home, true));
        if (volume.isEmpty() || sample == null) {
            return Verdict.unverified("Attached. No write was tried.");
        }
        requireSample(volume.get(), sample, "after a detach", LOST_DATA);
        if (data.takesWrites(volume.get(), sample)) {
            throw CheckFailure.of(
                    "A write to a read-only attachment succeeded.",
                    new Advice(
                            "The driver ignores readOnly, or the flag did not reach this mount namespace. Let the workload's container or unit enforce it."));
        }
        return Verdict.passed("The data is there, and a write is refused");
    }

    Verdict move() {
        if (diagnosis.nodeLocal()) {
            return Verdict.skipped("With nodeLocal, a volume stays on its host.");
        }
        for (String node : otherNodes) {
            try {
                return moveTo(node);
            } catch (ApiException e) {
                if (!e.is(ProblemCode.OUTSIDE_TOPOLOGY)) {
                    throw e;
                }
            }
        }
        return otherNodes.isEmpty()
                ? Verdict.skipped("There is no second node.")
                : Verdict.skipped("No other node is in the volume's topology.")
                        .with(diagnosis.hostsOwnStorage("That is as expected with one node in each zone."));
    }

    private Verdict moveTo(String node) {
        AttachmentJson there = scratch.attach(scratch.id(), node, false);
        if (sample == null) {
            return Verdict.unverified("Attached on " + node + ". " + UNREAD);
        }
        Optional<AttachedPath> volume = data.reach(there);
        if (volume.isEmpty()) {
            requireSample(attachAtHome(scratch.id()), sample, "after a move to " + node + " and back", LOST_DATA);
            return Verdict.unverified("To " + node + " and back, with the data. It was not read on that other host.");
        }
        Advice advice = diagnosis.hostsOwnStorage("Check that the driver on each node uses the same storage.");
        requireSample(volume.get(), sample, "on " + node, advice);
        return Verdict.passed("The data is on " + node);
    }

    Verdict grow() {
        long before = sample == null ? 0 : data.totalBytes(attachAtHome(scratch.id()));
        long old = bytes;
        String when = sample == null ? "" : " while attached";
        try {
            resize();
        } catch (ApiException e) {
            if (!e.is(ProblemCode.VOLUME_IN_USE)) {
                throw e;
            }
            scratch.detach();
            resize();
            when = " while detached";
        }
        String grown = Sizes.format(old) + " to " + Sizes.format(bytes) + when;
        // An attach does the node's half of a growth that is still owed.
        Optional<AttachedPath> volume = data.reach(scratch.attach(scratch.id(), home, false));
        if (volume.isEmpty() || sample == null) {
            return Verdict.unverified(grown + ". The size was not measured.");
        }
        requireSample(volume.get(), sample, "after the growth", LOST_DATA);
        if (before == 0 || before > old) {
            return Verdict.unverified(grown + ". The mount does not show the volume's own size.");
        }
        if (data.totalBytes(volume.get()) <= before) {
            // A share shows the size of its export, which may happen to be near that of the volume.
            if (!data.isOnDevice(volume.get())) {
                return Verdict.unverified(grown + ". The mount does not show the volume's own size.");
            }
            throw CheckFailure.of(
                    "The driver answered OK, and the node still sees " + Sizes.format(before) + ".",
                    new Advice("Check that the node plugin has the program that grows this file system."));
        }
        return Verdict.passed(grown);
    }

    private void resize() {
        long wanted = bytes + Math.min(bytes, LARGEST_GROWTH);
        Long limit = maxBytes == null ? null : Math.max(maxBytes, wanted);
        noteSize(scratch.put(
                scratch.id(), new VolumeBodyBuilder().minBytes(wanted).maxBytes(limit)));
    }

    Verdict snapshot(Map<String, String> parameters) {
        scratch.detach();
        return Verdict.passed("Ready, as " + scratch.snapshot(parameters).externalId());
    }

    Verdict restore() {
        byte[] atSnapshot = sample;
        if (atSnapshot != null) {
            // Without a later write, a driver could pass by copying the volume and not its snapshot.
            AttachedPath source = attachAtHome(scratch.id());
            sample = null;
            sample = data.writeSample(source);
        }
        return copy("restored", sized().fromSnapshot(scratch.id()), atSnapshot, "of the snapshot's moment");
    }

    Verdict cloneVolume() {
        return copy("clone", sized().fromVolume(scratch.id()), sample, "of its source");
    }

    private Verdict copy(String suffix, VolumeBodyBuilder fields, byte @Nullable [] expected, String whose) {
        String id = scratch.id() + "-" + suffix;
        scratch.detach();
        scratch.put(id, fields);
        if (expected == null) {
            scratch.attach(id, home, false);
            return Verdict.unverified("Created and attached. " + UNREAD);
        }
        if (!data.holds(attachAtHome(id), expected)) {
            throw CheckFailure.of("The copy lacks the data " + whose + ".", BAD_COPY);
        }
        return Verdict.passed("It has the data " + whose);
    }

    /** A copy may not be smaller than its source, which has grown. */
    private VolumeBodyBuilder sized() {
        return new VolumeBodyBuilder().minBytes(bytes).maxBytes(maxBytes);
    }

    private void noteSize(VolumeJson volume) {
        bytes = Math.max(
                requireNonNullElse(volume.capacityBytes(), 0L),
                requireNonNullElse(volume.capacity().min(), 0L));
        Long max = volume.capacity().max();
        maxBytes = max == null || max == 0 ? null : max;
    }

    private AttachedPath attachAtHome(String id) {
        return data.reach(scratch.attach(id, home, false))
                .orElseThrow(() -> CheckFailure.of(
                        "The first attachment on " + home + " was on this host, and a later one is not.",
                        new Advice("Run `berth doctor` there, and look in the driver's log.")));
    }

    private void requireSample(AttachedPath volume, byte[] expected, String when, Advice advice) {
        if (!data.holds(volume, expected)) {
            throw CheckFailure.of("The data is not there " + when + ".", advice);
        }
    }
}
