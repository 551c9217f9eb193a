package berth.api.requests;

import berth.api.answers.SnapshotJson;
import berth.api.json.AnsweredWith;
import berth.api.json.Doc;
import berth.model.id.VolumeId;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The body of a PUT of a snapshot. */
@AnsweredWith(SnapshotJson.class)
public record SnapshotBody(
        VolumeId volume,
        @Doc("For CreateSnapshot.") @Nullable Map<String, String> parameters) {

    public Map<String, String> checkedParameters() {
        return Texts.map(parameters, "parameters");
    }
}
