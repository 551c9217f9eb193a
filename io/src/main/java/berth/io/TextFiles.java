package berth.io;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Reads UTF-8 text as editors save it, with or without a byte order mark. */
public final class TextFiles {
    private TextFiles() {}

    /** Throws if the file is no UTF-8, or has more than {@code mostBytes}. */
    public static String read(Path file, int mostBytes) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return read(in, mostBytes);
        }
    }

    /** The stripped lines of a list of keys or tokens. Such files get joined, so any line may start with a mark. */
    public static List<String> lines(Path file, int mostBytes) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(bytes(in, mostBytes), StandardCharsets.UTF_8)
                    .lines()
                    .map(line -> line.replace(String.valueOf(ByteOrderMark.UTF_BOM), "")
                            .strip())
                    .toList();
        }
    }

    /** For a file of any size. */
    public static BufferedReader open(Path file) throws IOException {
        return new BufferedReader(new InputStreamReader(
                BOMInputStream.builder()
                        .setInputStream(Files.newInputStream(file))
                        .get(),
                StandardCharsets.UTF_8));
    }

    /** Leaves the stream open. */
    public static String read(InputStream in, int mostBytes) throws IOException {
        return StandardCharsets.UTF_8
                .newDecoder()
                .decode(ByteBuffer.wrap(bytes(in, mostBytes)))
                .toString();
    }

    private static byte[] bytes(InputStream in, int mostBytes) throws IOException {
        byte[] bytes = BOMInputStream.builder().setInputStream(in).get().readNBytes(mostBytes + 1);
        if (bytes.length > mostBytes) {
            throw new IOException("it has more than " + mostBytes + " bytes");
        }
        return bytes;
    }
}
