package berth.workflows.message;

/**
 * A snapshot, clone or restore that is being cut from a source, which must exist until it is done.
 *
 * @param uid the record that the request makes
 * @param subject how a sentence names it
 */
public record Dependant(String workflowId, String uid, String subject, Stamp stamp) {}
