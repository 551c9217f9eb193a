package berth.activities.host;

import com.google.common.io.ByteStreams;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** A process's files under {@code /proc}. What cannot be read, as after its end, is empty. None of them touches a mount. */
record ProcessFiles(int pid) {
    static List<Integer> allPids() {
        return names(new File("/proc")).stream()
                .filter(name -> Character.isDigit(name.charAt(0)))
                .map(Integer::valueOf)
                .toList();
    }

    String read(String name) {
        try (InputStream in = new FileInputStream(path(name))) {
            return new String(ByteStreams.toByteArray(in), StandardCharsets.UTF_8);
        } catch (IOException e) {
            return "";
        }
    }

    String link(String name) {
        try {
            return Files.readSymbolicLink(Path.of(path(name))).toString();
        } catch (IOException e) {
            return "";
        }
    }

    String mountNamespace() {
        return link("ns/mnt");
    }

    List<String> descriptors() {
        return names(new File(path("fd")));
    }

    /** Only for a descriptor of a device, since a stat of any other could hang. */
    String deviceOf(String descriptor) {
        return BlockDevices.numberOf(Path.of(path("fd/" + descriptor))).orElse("");
    }

    private String path(String name) {
        return "/proc/" + pid + "/" + name;
    }

    private static List<String> names(File folder) {
        String[] names = folder.list();
        return names == null ? List.of() : Arrays.asList(names);
    }
}
