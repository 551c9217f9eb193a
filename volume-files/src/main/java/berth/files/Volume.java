package berth.files;

import berth.model.text.MountFlags;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * A volume that a file defines.
 *
 * @param origin the file and line
 * @param body what to PUT, secrets included
 */
public record Volume(String id, String origin, ObjectNode body) {
    /** The body with its {@code id}, and with every secret masked. */
    public ObjectNode masked() {
        ObjectNode shown = body.objectNode().put("id", id).setAll(body.deepCopy());
        if (shown.get("secrets") instanceof ObjectNode secrets) {
            secrets.properties().forEach(secret -> secret.setValue(secrets.textNode(MountFlags.MASK)));
        }
        if (body.has("mountFlags")) {
            ArrayNode flags = shown.putArray("mountFlags");
            for (JsonNode flag : body.path("mountFlags")) {
                flags.add(MountFlags.mask(flag.asText()));
            }
        }
        return shown;
    }

    @Override
    public String toString() {
        return id + " (" + origin + ")";
    }
}
