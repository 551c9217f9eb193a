package berth.api.answers;

import berth.model.id.AttachmentName;
import berth.model.id.NodeId;
import berth.model.id.OwnerName;
import berth.model.id.VolumeId;
import berth.workflows.owner.rules.OwnerView;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An owner as the API answers it. */
public record OwnerJson(
        OwnerName name,
        OwnerView.State state,
        @Nullable Duration lease,
        @Nullable Instant expiresAt,
        List<Claim> attachments,
        @Nullable String reason,
        String traceUrl) {

    public record Claim(VolumeId volume, AttachmentName name, NodeId node) {}

    public static OwnerJson of(OwnerView owner, String traceUrl) {
        return new OwnerJson(
                owner.name(),
                owner.state(),
                owner.lease(),
                owner.expiresAt(),
                owner.attachments().stream()
                        .map(each -> new Claim(each.volume(), each.name(), each.node()))
                        .toList(),
                owner.reason(),
                traceUrl);
    }
}
