package berth.workflows.ledger;

import berth.model.Ordered;
import berth.model.id.AttachmentName;
import berth.model.spec.AttachmentSpec;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a host holds of one volume, with all that is needed to go on from there, or to undo it. */
public record Holding(
        SavedVolume volume, PlacementTerms terms, Map<String, String> publishContext, List<Use> attachments) {
    /** One attachment. {@code sentAt} is the time of its request. */
    public record Use(String uid, AttachmentName name, AttachmentSpec spec, Instant sentAt) {}

    public Holding {
        publishContext = Ordered.copy(publishContext);
        attachments = List.copyOf(attachments);
    }

    /** This, with those attachments of {@code earlier} whose names it does not have. */
    public Holding after(@Nullable Holding earlier) {
        Stream<Use> kept = earlier == null
                ? Stream.empty()
                : earlier.attachments.stream()
                        .filter(old -> attachments.stream()
                                .noneMatch(each -> each.name().equals(old.name())));
        return with(Stream.concat(kept, attachments.stream()).toList());
    }

    public Holding without(AttachmentName name) {
        return with(
                attachments.stream().filter(each -> !each.name().equals(name)).toList());
    }

    public Holding with(List<Use> others) {
        return new Holding(volume, terms, publishContext, others);
    }

    /** Whether a fence at that time released all of it. */
    public boolean releasedBy(@Nullable Instant fencedAt) {
        return fencedAt != null
                && attachments.stream().noneMatch(each -> each.sentAt().isAfter(fencedAt));
    }
}
