package berth.api.answers;

import berth.api.json.Doc;
import berth.model.id.ExternalSnapshotId;
import berth.model.id.ExternalVolumeId;
import berth.model.id.SnapshotName;
import berth.model.id.VolumeId;
import berth.model.spec.Source;
import berth.model.text.InvalidInputException;
import berth.model.text.Names;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a volume starts as a copy of, in requests and answers. */
public record SourceJson(
        @Nullable SnapshotName snapshot,
        @Nullable VolumeId volume,
        @Doc("The driver's ID of a snapshot.") @Nullable String externalSnapshot,
        @Doc("The driver's ID of a volume.") @Nullable String externalVolume) {

    public SourceJson {
        if (Stream.of(snapshot, volume, externalSnapshot, externalVolume)
                        .filter(Objects::nonNull)
                        .count()
                != 1) {
            throw new InvalidInputException("source must have exactly one of snapshot, volume, externalSnapshot and"
                    + " externalVolume. For an empty volume, leave source out.");
        }
    }

    static @Nullable SourceJson of(@Nullable Source source) {
        if (source == null) {
            return null;
        }
        Source given = source.asGiven();
        return new SourceJson(
                given.snapshot(),
                given.volume(),
                Objects.toString(given.externalSnapshot(), null),
                Objects.toString(given.externalVolume(), null));
    }

    public Source toSource() {
        return new Source(
                snapshot,
                volume,
                externalSnapshot == null ? null : new ExternalSnapshotId(externalSnapshot),
                externalVolume == null
                        ? null
                        : new ExternalVolumeId(Names.requireOpaque(externalVolume, "source.externalVolume")));
    }
}
