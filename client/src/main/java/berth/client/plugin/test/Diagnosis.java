package berth.client.plugin.test;

import berth.model.csi.CsiRpc;
import berth.model.rest.cluster.PluginSettingsJson;
import java.util.Optional;

/** Finds the likely cause of a failure. It never reads a driver's text, and suggests no setting that is in force. */
record Diagnosis(PluginSettingsJson settings) {
    private static final String SEE_LOG = "Look for this call in the driver's log.";

    boolean nodeLocal() {
        return Boolean.TRUE.equals(settings.nodeLocal());
    }

    Advice of(Symptom symptom) {
        return ofWait(symptom)
                .or(() -> ofProblem(symptom))
                .or(() -> ofFalseOk(symptom))
                .orElseGet(() -> ofCall(symptom));
    }

    /** For a volume that one host has and another does not. */
    Advice hostsOwnStorage(String otherwise) {
        return nodeLocal()
                ? new Advice(otherwise)
                : new Advice(
                        otherwise + " If each host has storage of its own, each must be its own controller:",
                        "nodeLocal=true");
    }

    Advice dataKept() {
        String check = "The driver answered OK and kept the data. Check whether it is set to retain or archive it.";
        return settings.volumeName() != null
                ? new Advice(check)
                : new Advice(
                        check + " Some drivers delete only what Kubernetes would have named:", "volumeName=pvc-{uuid}");
    }

    private Optional<Advice> ofWait(Symptom symptom) {
        return Optional.ofNullable(
                switch (symptom.waitingFor()) {
                    case "controller" ->
                        hostsOwnStorage("Start the driver's controller, and a cluster worker that has its socket.");
                    case "node", "plugin" ->
                        new Advice("Start the driver and its worker. `berth node list` shows which is away.");
                    case "slot" -> new Advice("The node is at its attach limit. Pick another with --node.");
                    case "workload" -> new Advice("Stop the process that uses the volume.");
                    default -> null;
                });
    }

    private static Optional<Advice> ofProblem(Symptom symptom) {
        return Optional.ofNullable(
                switch (symptom.problem()) {
                    case "", "driver-refused", "attach-failed" -> null;
                    case "outside-topology" -> new Advice("Pick a node that can reach the storage, with --node.");
                    case "no-secret-key" -> new Advice("Give the API a secret key, or use --secrets-ref.");
                    default -> new Advice("This came from berth and not from the driver. Mend it, and test again.");
                });
    }

    /** These words are berth's own, from its checks of a driver's answers. */
    private Optional<Advice> ofFalseOk(Symptom symptom) {
        String detail = symptom.detail();
        if (detail.contains("but nothing is mounted at")) {
            return Optional.of(new Advice("The worker cannot see the driver's mounts. Give the driver the worker's"
                    + " data folder at the same path, with rshared propagation, and run `berth doctor`."));
        }
        if (detail.contains("can be reached only from")) {
            return Optional.of(hostsOwnStorage("The driver made the volume out of the node's reach."));
        }
        boolean fellShort = detail.contains("but not as asked")
                || (detail.contains("the driver answered OK, but")
                        && symptom.code().equals("FAILED_PRECONDITION"));
        if (!fellShort || Boolean.FALSE.equals(settings.checkAnswers())) {
            return Optional.empty();
        }
        if (symptom.rpc().equals(CsiRpc.NODE_PUBLISH_VOLUME.wireName())) {
            return Optional.of(new Advice("The driver does not mount as it is asked. If it ignores readOnly, attach"
                    + " read-write, and let the workload's container or unit make the path read-only."));
        }
        return Optional.of(new Advice(
                "Some drivers do the work and leave it out of their answer. To find out, make a warning of this and"
                        + " test again:",
                "checkAnswers=false"));
    }

    private Advice ofCall(Symptom symptom) {
        String rpc = symptom.rpc();
        if (rpc.isEmpty()) {
            return new Advice("Look in the logs of the driver and the workers. If it is only slow, raise --wait.");
        }
        boolean atNode = rpc.startsWith("Node");
        return switch (symptom.code()) {
            case "" -> slow(rpc, "The driver has not answered yet.");
            case "DEADLINE_EXCEEDED" -> slow(rpc, "The call outlasted its deadline.");
            case "UNAUTHENTICATED", "PERMISSION_DENIED" ->
                new Advice("Check the secrets that " + rpc + " gets, from --secret-file, --secrets-ref or the class."
                        + " If it needs others than the rest, give it its own in secretsRefs.");
            case "ABORTED" ->
                atNode || Boolean.TRUE.equals(settings.serial())
                        ? slow(rpc, "The driver is still busy with an earlier call.")
                        : new Advice("The controller is busy with another call. Send it one at a time:", "serial=true");
            case "NOT_FOUND" -> hostsOwnStorage("The driver cannot find the volume or the node from there.");
            case "OUT_OF_RANGE" -> new Advice("The driver does not offer this size. Give another with --size.");
            case "RESOURCE_EXHAUSTED" -> new Advice("Free some room or quota in the storage, or lower --size.");
            case "UNIMPLEMENTED" -> new Advice("The driver advertises " + rpc + " and lacks it. Do without it.");
            case "UNAVAILABLE" -> new Advice("Check that the driver runs, and that it can reach its storage.");
            case "ALREADY_EXISTS" ->
                namesMayBeWrong(rpc)
                        ? new Advice("The driver may cut names short. Put what is unique first:", "volumeName={uuid}")
                        : new Advice(SEE_LOG);
            case "INVALID_ARGUMENT" -> invalid(rpc);
            default ->
                new Advice(
                        atNode
                                ? SEE_LOG + " A node plugin needs privileges, its mount programs and kernel modules,"
                                        + " and a route to the storage."
                                : SEE_LOG + " Many drivers answer so when a parameter or a secret is missing.");
        };
    }

    private boolean namesMayBeWrong(String rpc) {
        return rpc.equals(CsiRpc.CREATE_VOLUME.wireName()) && settings.volumeName() == null;
    }

    private static Advice slow(String rpc, String fact) {
        return new Advice(
                fact + " Check that it can reach its storage. If it is only slow, raise --wait and the deadline:",
                "timeouts." + rpc + "=10m");
    }

    private Advice invalid(String rpc) {
        String check = "Compare the parameters, secrets, access mode and file system with the driver's documentation.";
        if (rpc.equals(CsiRpc.CREATE_SNAPSHOT.wireName())) {
            return new Advice("Give what the driver needs for a snapshot with --snapshot-parameter.");
        }
        return namesMayBeWrong(rpc)
                ? new Advice(check + " If it is the name that the driver refuses:", "volumeName=pvc-{uuid}")
                : new Advice(check);
    }
}
