package berth.workflows.volume.view;

import java.time.Instant;

/** What is wrong with an attachment's mount. */
public record MountCondition(String message, Instant since) {}
