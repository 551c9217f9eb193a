package berth.model.spec;

import berth.model.secret.Credentials;
import berth.model.secret.MountFlag;
import berth.model.secret.Sealed;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** How a volume's file system is mounted. Empty text leaves the choice to the driver. */
public record MountOptions(String fsType, List<MountFlag> flags, String group) {
    public static final MountOptions NONE = new MountOptions("", List.of(), "");

    public MountOptions {
        flags = List.copyOf(flags);
    }

    public List<String> shownFlags() {
        return flags.stream().map(MountFlag::shown).toList();
    }

    public MountOptions withFlags(List<MountFlag> others) {
        return new MountOptions(fsType, others, group);
    }

    public MountOptions resealed(UnaryOperator<Sealed> reseal) {
        return withFlags(flags.stream()
                .map(flag -> flag.sealed() == null ? flag : new MountFlag(flag.shown(), reseal.apply(flag.sealed())))
                .toList());
    }

    /** Those of these flags, and of the secrets that go with them. */
    List<Sealed> sealedValues(Credentials credentials) {
        return Stream.concat(
                        credentials.inline().values().stream(),
                        flags.stream().map(MountFlag::sealed).filter(Objects::nonNull))
                .toList();
    }
}
