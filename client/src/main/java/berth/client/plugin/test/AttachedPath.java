package berth.client.plugin.test;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;

/** An attachment on this host. The sample goes in a file of its own, or at the start of a block device. */
record AttachedPath(Path path, boolean block) {
    static final int SAMPLE_BYTES = 1 << 20;
    private static final String SAMPLE_FILE = "berth-plugin-test";

    /** Ignores {@code lost+found} and hidden files, which file systems and drivers put in a new volume. */
    boolean isEmpty() throws IOException {
        if (block) {
            byte[] start = read();
            return Arrays.equals(start, new byte[start.length]);
        }
        try (Stream<Path> files = Files.list(path)) {
            return files.map(file -> String.valueOf(file.getFileName()))
                    .allMatch(name -> name.startsWith(".") || name.equals("lost+found"));
        }
    }

    void write(byte[] sample) throws IOException {
        try (FileChannel file = block ? FileChannel.open(path, WRITE) : FileChannel.open(sampleFile(), WRITE, CREATE)) {
            for (ByteBuffer rest = ByteBuffer.wrap(sample); rest.hasRemaining(); ) {
                file.write(rest);
            }
            file.force(true);
        }
    }

    /** Empty if there is no sample. */
    byte[] read() throws IOException {
        if (Files.notExists(sampleFile())) {
            return new byte[0];
        }
        try (InputStream in = Files.newInputStream(sampleFile())) {
            return in.readNBytes(SAMPLE_BYTES);
        }
    }

    /** The size of the device or the file system, or 0 if it gives none. */
    long totalBytes() throws IOException {
        if (!block) {
            return path.toFile().getTotalSpace();
        }
        try (FileChannel device = FileChannel.open(path)) {
            return device.size();
        }
    }

    boolean isOnDevice() throws IOException {
        return block || Files.getFileStore(path).name().startsWith("/dev/");
    }

    private Path sampleFile() {
        return block ? path : path.resolve(SAMPLE_FILE);
    }
}
