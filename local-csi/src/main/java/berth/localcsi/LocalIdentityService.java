package berth.localcsi;

import static berth.localcsi.request.Refusals.precondition;

import berth.csi.v1.GetPluginCapabilitiesRequest;
import berth.csi.v1.GetPluginCapabilitiesResponse;
import berth.csi.v1.GetPluginInfoRequest;
import berth.csi.v1.GetPluginInfoResponse;
import berth.csi.v1.IdentityGrpc;
import berth.csi.v1.PluginCapability;
import berth.csi.v1.ProbeRequest;
import berth.csi.v1.ProbeResponse;
import berth.localcsi.mount.HostSupport;
import berth.localcsi.request.GrpcResponses;
import berth.localcsi.store.RootFolder;
import com.google.protobuf.BoolValue;
import io.grpc.stub.StreamObserver;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** CSI's Identity service. */
final class LocalIdentityService extends IdentityGrpc.IdentityImplBase {
    private static final String NAME = "local.csi.berth";

    private final RootFolder root;
    private final HostSupport support;

    LocalIdentityService(RootFolder root, HostSupport support) {
        this.root = root;
        this.support = support;
    }

    @Override
    public void getPluginInfo(GetPluginInfoRequest request, StreamObserver<GetPluginInfoResponse> caller) {
        GrpcResponses.answer(
                caller,
                () -> GetPluginInfoResponse.newBuilder()
                        .setName(NAME)
                        .setVendorVersion(Objects.requireNonNullElse(
                                getClass().getPackage().getImplementationVersion(), "unpackaged"))
                        .putManifest("publishes", support.canMount() ? "mounts" : "symlinks")
                        .build());
    }

    @Override
    public void getPluginCapabilities(
            GetPluginCapabilitiesRequest request, StreamObserver<GetPluginCapabilitiesResponse> caller) {
        GetPluginCapabilitiesResponse.Builder response = GetPluginCapabilitiesResponse.newBuilder();
        response.addCapabilitiesBuilder().getServiceBuilder().setType(PluginCapability.Service.Type.CONTROLLER_SERVICE);
        response.addCapabilitiesBuilder()
                .getVolumeExpansionBuilder()
                .setType(PluginCapability.VolumeExpansion.Type.ONLINE);
        GrpcResponses.answer(caller, response::build);
    }

    @Override
    public void probe(ProbeRequest request, StreamObserver<ProbeResponse> caller) {
        GrpcResponses.answer(caller, () -> {
            Path volumes = root.folder("volumes");
            if (!Files.isWritable(volumes)) {
                throw precondition(volumes + " is missing or read-only. Check the disk under --root.");
            }
            return ProbeResponse.newBuilder().setReady(BoolValue.of(true)).build();
        });
    }
}
