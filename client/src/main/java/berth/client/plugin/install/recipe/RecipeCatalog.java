package berth.client.plugin.install.recipe;

import static berth.model.text.InvalidInputException.quote;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import berth.client.command.CommandFailure;
import berth.io.TextFiles;
import berth.model.text.InvalidInputException;
import berth.model.text.Suggestions;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Finds a recipe: a built-in one by its name, or the user's by a path, which has a slash or a dot in it. */
public final class RecipeCatalog {
    public static final List<String> BUILT_IN = List.of(
            "nfs",
            "smb",
            "democratic-csi",
            "democratic-csi-local",
            "s3",
            "ceph-rbd",
            "juicefs",
            "seaweedfs",
            "aws-ebs",
            "gce-pd",
            "hetzner");

    private static final int LARGEST_FILE = 64 << 10;

    private RecipeCatalog() {}

    public static Recipe load(String nameOrPath) {
        try {
            return RecipeReader.read(
                    nameOrPath, new ByteArrayInputStream(text(nameOrPath).getBytes(UTF_8)));
        } catch (IOException e) {
            throw CommandFailure.cannot("read the recipe " + nameOrPath, e);
        }
    }

    public static String text(String nameOrPath) {
        try (InputStream in = isPath(nameOrPath) ? Files.newInputStream(Path.of(nameOrPath)) : builtIn(nameOrPath)) {
            return TextFiles.read(in, LARGEST_FILE);
        } catch (IOException e) {
            throw CommandFailure.cannot("read the recipe " + nameOrPath, e);
        }
    }

    public static boolean isPath(String nameOrPath) {
        return nameOrPath.contains("/") || nameOrPath.contains(".");
    }

    private static InputStream builtIn(String typed) {
        String name = typed.toLowerCase(Locale.ROOT);
        if (!BUILT_IN.contains(name)) {
            throw new InvalidInputException("No recipe is named " + quote(typed) + ". "
                    + Suggestions.hint(name, BUILT_IN) + " For another driver, give --recipe FILE, --image or --exec.");
        }
        return requireNonNull(RecipeCatalog.class.getResourceAsStream(name + ".yaml"));
    }
}
