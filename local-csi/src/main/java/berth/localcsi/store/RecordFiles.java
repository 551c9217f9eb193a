package berth.localcsi.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.localcsi.os.DurableFiles;
import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads and writes records as JSON with a version. */
public final class RecordFiles {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
            .enable(SerializationFeature.INDENT_OUTPUT)
            .build();

    private RecordFiles() {}

    public static void write(Path file, StoredRecord stored) throws IOException {
        var tree = JSON.createObjectNode().put("version", RootFolder.FORMAT);
        tree.set("record", JSON.valueToTree(stored));
        DurableFiles.write(file, (JSON.writeValueAsString(tree) + "\n").getBytes(UTF_8));
    }

    public static <T> T read(Path file, Class<T> type) throws IOException {
        try {
            JsonNode tree = JSON.readTree(Files.readAllBytes(file));
            if (tree.path("version").asInt() > RootFolder.FORMAT) {
                throw new IOException(file + " was written by a newer berth. Upgrade this driver.");
            }
            if (!tree.path("record").path("id").isTextual()
                    || !tree.path("record").path("content").isObject()) {
                throw new IOException(damaged(file));
            }
            return JSON.treeToValue(tree.get("record"), type);
        } catch (JacksonException e) {
            throw new IOException(damaged(file), e);
        }
    }

    private static String damaged(Path file) {
        return file + " is damaged. Repair or restore it; the data beside it is untouched.";
    }
}
