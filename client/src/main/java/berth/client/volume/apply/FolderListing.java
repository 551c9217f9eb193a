package berth.client.volume.apply;

import berth.client.command.CommandFailure;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Finds the volume files of a folder. Links are followed, and names that begin with a dot are passed over. */
public final class FolderListing {
    private static final Pattern VOLUME_FILE = Pattern.compile("(?is).*\\.(hcl|json|ya?ml)");
    private static final int MOST_ENTRIES = 10_000;
    private static final int MOST_LEVELS = 16;
    private static final long MOST_MIB = 64;

    private final Path top;
    private final boolean recursive;
    private final List<Path> files = new ArrayList<>();
    private final List<Path> passedOver = new ArrayList<>();
    private int entries;
    private long bytes;

    private FolderListing(Path top, boolean recursive) {
        this.top = top;
        this.recursive = recursive;
    }

    /** At least one file, in the order of their names. Throws {@link CommandFailure} otherwise. */
    public static List<Path> volumeFiles(Path folder, boolean recursive, Consumer<String> warnings) {
        FolderListing listing = new FolderListing(folder, recursive);
        listing.visit(folder, 0);
        String rule = "A folder's .hcl, .json, .yaml and .yml files are read"
                + (recursive ? "." : ", and those of its subfolders only with --recursive.");
        if (listing.files.isEmpty()) {
            throw new CommandFailure(folder + " has no volume file. " + rule);
        }
        if (!listing.passedOver.isEmpty()) {
            int others = listing.passedOver.size() - 1;
            warnings.accept("Passed over " + listing.passedOver.get(0) + (others > 0 ? " and " + others + " more" : "")
                    + ". " + rule);
        }
        return List.copyOf(listing.files);
    }

    private void visit(Path folder, int level) {
        if (level > MOST_LEVELS) {
            throw new CommandFailure(folder + " is over " + MOST_LEVELS + " levels below " + top
                    + ". Check for a link that leads back up, or name a deeper folder.");
        }
        for (Path entry : entriesOf(folder)) {
            boolean isFolder = Files.isDirectory(entry);
            if (isFolder && recursive) {
                visit(entry, level + 1);
            } else if (!isFolder && VOLUME_FILE.matcher(entry.toString()).matches()) {
                add(entry);
            } else {
                passedOver.add(entry);
            }
        }
    }

    private SortedSet<Path> entriesOf(Path folder) {
        SortedSet<Path> found = new TreeSet<>();
        try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder, "[!.]*")) {
            for (Path entry : stream) {
                if (++entries > MOST_ENTRIES) {
                    throw tooMuch(MOST_ENTRIES + " files and folders");
                }
                found.add(entry);
            }
        } catch (DirectoryIteratorException e) {
            throw CommandFailure.cannot("read " + folder, new IOException(e.getMessage(), e));
        } catch (IOException e) {
            throw CommandFailure.cannot("read " + folder, e);
        }
        return found;
    }

    private void add(Path file) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            // Opening a named pipe would wait for a writer.
            (attributes.isRegularFile() ? files : passedOver).add(file);
            bytes += attributes.size();
        } catch (IOException e) {
            throw CommandFailure.cannot("read " + file, e);
        }
        if (bytes > MOST_MIB << 20) {
            throw tooMuch(MOST_MIB + " MiB of volume files");
        }
    }

    private CommandFailure tooMuch(String limit) {
        return new CommandFailure(top + " has over " + limit + ". Apply it in parts.");
    }
}
