package berth.localcsi.os;

import static berth.localcsi.request.Refusals.invalid;
import static berth.localcsi.request.Refusals.precondition;

import berth.localcsi.request.RequestFields;
import berth.localcsi.request.SizeRange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The file systems that an image can be given. */
public enum FileSystemType {
    EXT4("ext4", "e2fsprogs", SizeRange.SMALLEST_IMAGE),
    XFS("xfs", "xfsprogs", 300 * SizeRange.MIB);

    private static final int BLKID_FOUND_NOTHING = 2;
    private static final int E2FSCK_CORRECTED_ERRORS = 1;
    private static final int CAP_SYS_RESOURCE = 24;

    public final String label;
    public final long smallest;
    private final String toolPackage;

    FileSystemType(String label, String toolPackage, long smallest) {
        this.label = label;
        this.toolPackage = toolPackage;
        this.smallest = smallest;
    }

    public static FileSystemType named(String fsType) {
        return find(fsType.isEmpty() ? EXT4.label : fsType)
                .orElseThrow(
                        () -> invalid("fs_type of an image is ext4 or xfs, not " + RequestFields.quote(fsType) + "."));
    }

    public static Optional<FileSystemType> find(String label) {
        return Arrays.stream(values()).filter(type -> type.label.equals(label)).findFirst();
    }

    /** What the image holds: a file system's name, "other data", or nothing if no signature is found. */
    public static Optional<String> probe(Path image) throws IOException {
        // blkid gives the same answer for a file that it cannot read as for an empty one.
        DurableFiles.sync(image);
        SystemTools.Result result = SystemTools.attempt("blkid", "--probe", "--output", "export", image);
        if (result.exitCode() == BLKID_FOUND_NOTHING && result.output().isEmpty()) {
            return Optional.empty();
        }
        if (!result.ok()) {
            throw new IOException("blkid could not tell what " + image + " holds: " + result.oneLine());
        }
        return result.output()
                .lines()
                .filter(line -> line.startsWith("TYPE="))
                .map(line -> line.substring("TYPE=".length()))
                .findFirst()
                .or(() -> Optional.of("other data"));
    }

    public void requireInstalled() {
        if (SystemTools.find("mkfs." + label).isEmpty()) {
            throw invalid("mkfs." + label + " is missing where the driver runs. Install " + toolPackage + ".");
        }
    }

    public void format(Path newImage) throws IOException {
        switch (this) {
            // A new sparse file reads as zeros, so the journal need not be written out.
            case EXT4 -> SystemTools.run("mkfs.ext4", "-q", "-b", 4096, "-m", 0, "-E", "lazy_journal_init=1", newImage);
            case XFS -> SystemTools.run("mkfs.xfs", "-q", newImage);
        }
    }

    public void mount(Path device, Path point, List<String> options) throws IOException {
        List<String> all = new ArrayList<>(options);
        // A clone has its source's UUID, and XFS refuses to mount one twice.
        all.add(this == XFS ? "nouuid" : "rw");
        SystemTools.Result result =
                SystemTools.attempt("mount", "-t", label, "-o", String.join(",", all), device, point);
        if (!result.ok()) {
            throw precondition("Cannot mount the image as " + label + ". Check its mount flags: " + result.oneLine());
        }
    }

    public boolean growsWhileMounted() throws IOException {
        return this == XFS
                || Files.readAllLines(Path.of("/proc/self/status")).stream()
                        .filter(line -> line.startsWith("CapEff:"))
                        .map(line -> Long.parseUnsignedLong(
                                line.substring("CapEff:".length()).strip(), 16))
                        .anyMatch(capabilities -> (capabilities >> CAP_SYS_RESOURCE & 1) == 1);
    }

    public void growMounted(Path device, Path point) throws IOException {
        switch (this) {
            case EXT4 -> SystemTools.run("resize2fs", device);
            case XFS -> SystemTools.run("xfs_growfs", "-d", point);
        }
    }

    public static void growUnmountedExt4(Path device) throws IOException {
        SystemTools.Result check = SystemTools.attempt("e2fsck", "-f", "-p", device);
        if (check.exitCode() > E2FSCK_CORRECTED_ERRORS) {
            throw precondition("The file system needs repair before it can grow: " + check.oneLine());
        }
        SystemTools.run("resize2fs", device);
    }
}
