package berth.files.definition;

import java.util.List;

/** All that some files define, in the order in which to send it: the classes, then each clone after its source. */
public record Definitions(List<ClassDefinition> classes, List<VolumeDefinition> volumes) {
    public Definitions {
        classes = List.copyOf(classes);
        volumes = List.copyOf(volumes);
    }
}
