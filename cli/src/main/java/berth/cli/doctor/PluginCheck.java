package berth.cli.doctor;

import berth.cli.config.PluginEndpoint;
import berth.csi.v1.ControllerGetCapabilitiesRequest;
import berth.csi.v1.ControllerGrpc;
import berth.csi.v1.GetPluginInfoRequest;
import berth.csi.v1.GetPluginInfoResponse;
import berth.csi.v1.IdentityGrpc;
import berth.csi.v1.NodeGetCapabilitiesRequest;
import berth.csi.v1.NodeGrpc;
import berth.csi.v1.ProbeRequest;
import berth.csi.v1.ProbeResponse;
import io.grpc.Deadline;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** Whether a socket has a ready CSI plugin behind it, with the service that a worker will ask for. */
final class PluginCheck {
    enum Service {
        CONTROLLER,
        NODE
    }

    private PluginCheck() {}

    static CheckResult run(PluginEndpoint endpoint, Service service) {
        String subject = (service == Service.CONTROLLER ? "Controller " : "Plugin ") + endpoint.name();
        Path socket = endpoint.socket();
        if (Files.notExists(socket)) {
            return CheckResult.fail(
                    subject, socket + " does not exist.", "Start the driver, with this as its endpoint.");
        }
        if (!Files.isWritable(socket)) {
            return CheckResult.fail(
                    subject, "this user may not open " + socket + ".", "Run as the driver's user, or root.");
        }
        ManagedChannel channel = Grpc.newChannelBuilder(
                        "unix://" + socket.toUri().getRawPath(), InsecureChannelCredentials.create())
                .overrideAuthority("localhost")
                .build();
        try {
            return ask(channel, subject, socket, service);
        } catch (StatusRuntimeException e) {
            Status status = e.getStatus();
            return CheckResult.fail(
                    subject,
                    socket + " gave " + status.getCode() + " (" + status.getDescription() + ").",
                    status.getCode() == Status.Code.UNIMPLEMENTED
                            ? "This socket has no CSI " + service.name().toLowerCase(Locale.ROOT)
                                    + " service. Check the driver's mode."
                            : "Read the driver's log, and restart it.");
        } finally {
            channel.shutdownNow();
        }
    }

    private static CheckResult ask(ManagedChannel channel, String subject, Path socket, Service service) {
        Deadline deadline = Deadline.after(10, TimeUnit.SECONDS);
        IdentityGrpc.IdentityBlockingStub identity =
                IdentityGrpc.newBlockingStub(channel).withDeadline(deadline);
        GetPluginInfoResponse info = identity.getPluginInfo(GetPluginInfoRequest.getDefaultInstance());
        String driver = info.getName() + " " + info.getVendorVersion() + " at " + socket;
        ProbeResponse probe = identity.probe(ProbeRequest.getDefaultInstance());
        if (probe.hasReady() && !probe.getReady().getValue()) {
            return CheckResult.fail(subject, driver + " is not ready.", "Wait, or read the driver's log.");
        }
        var unused = service == Service.CONTROLLER
                ? ControllerGrpc.newBlockingStub(channel)
                        .withDeadline(deadline)
                        .controllerGetCapabilities(ControllerGetCapabilitiesRequest.getDefaultInstance())
                : NodeGrpc.newBlockingStub(channel)
                        .withDeadline(deadline)
                        .nodeGetCapabilities(NodeGetCapabilitiesRequest.getDefaultInstance());
        return CheckResult.ok(subject, driver + " is ready.");
    }
}
