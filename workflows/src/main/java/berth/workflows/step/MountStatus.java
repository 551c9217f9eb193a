package berth.workflows.step;

import org.jspecify.annotations.Nullable;

/** Whether a node's mount table shows an attachment's target, and its volume's staging path. {@code workload} names what still uses the volume there. */
public record MountStatus(
        boolean target, boolean stage, @Nullable String workload) {}
