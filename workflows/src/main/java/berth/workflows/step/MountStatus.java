package berth.workflows.step;

/** Whether a node's mount table shows an attachment's target, and its volume's staging path. */
public record MountStatus(boolean target, boolean stage) {}
