package berth.model.spec;

import berth.model.secret.MountFlag;
import java.util.List;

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
}
