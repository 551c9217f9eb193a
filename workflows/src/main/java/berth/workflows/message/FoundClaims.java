package berth.workflows.message;

import berth.workflows.step.Reply;
import java.util.List;

/** The claims that volumes have on a node, as their own states have them. */
public record FoundClaims(List<NodeClaim> claims) implements Reply {}
