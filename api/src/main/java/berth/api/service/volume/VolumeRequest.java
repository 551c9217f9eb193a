package berth.api.service.volume;

import berth.model.id.ClassName;
import berth.model.id.ExternalVolumeId;
import berth.model.spec.Source;
import org.jspecify.annotations.Nullable;

/** The body of a volume's PUT. It names a plugin, a class or both. */
public record VolumeRequest(
        @Nullable ClassName className,
        @Nullable ExternalVolumeId externalId,
        @Nullable String name,
        @Nullable Source source,
        GivenFields fields) {}
