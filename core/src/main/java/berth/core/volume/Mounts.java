package berth.core.volume;

/** Whether a node's mount table shows an attachment's target, and its volume's staging path. */
public record Mounts(boolean target, boolean stage) {}
