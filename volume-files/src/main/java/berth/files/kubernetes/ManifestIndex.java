package berth.files.kubernetes;

import static berth.model.text.InvalidInputException.quote;

import berth.files.kubernetes.Manifest.Kind;
import berth.files.syntax.Mapping;
import berth.files.syntax.SyntaxNode;
import berth.files.syntax.WarningLog;
import berth.model.text.Suggestions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The Kubernetes objects of all files together, since a claim's class and secret are often in other files. */
public final class ManifestIndex {
    private static final List<String> CORE_KINDS =
            List.of(Kind.VOLUME.word, Kind.CLAIM.word, Kind.STORAGE_CLASS.word, Kind.SECRET.word);

    private final List<Manifest> inOrder = new ArrayList<>();
    private final Map<String, List<Manifest>> byKindAndName = new HashMap<>();
    private final Consumer<SyntaxNode> templateCheck;
    private final WarningLog warnings;

    public ManifestIndex(Consumer<SyntaxNode> templateCheck, WarningLog warnings) {
        this.templateCheck = templateCheck;
        this.warnings = warnings;
    }

    public static boolean recognises(Mapping document) {
        return document.has("kind") || document.has("apiVersion");
    }

    public void add(SyntaxNode document) {
        add(document, "");
    }

    List<Manifest> inOrder() {
        return List.copyOf(inOrder);
    }

    List<Manifest> all(Kind kind) {
        return inOrder.stream().filter(manifest -> manifest.kind() == kind).toList();
    }

    /** The object that a reference means. Of two that it could mean, the later wins, as with kubectl apply. */
    Optional<Manifest> find(Kind kind, String name, Optional<String> namespace) {
        List<Manifest> named = byKindAndName.getOrDefault(kind.word + "/" + name, List.of()).stream()
                .filter(manifest -> manifest.mayBeIn(namespace))
                .toList();
        if (named.isEmpty()) {
            return Optional.empty();
        }
        Manifest last = named.get(named.size() - 1);
        if (named.size() > 1) {
            warnings.add(last.fields().place(), last + " is defined more than once. This one counts.");
        }
        templateCheck.accept(last.document());
        return Optional.of(last);
    }

    private void add(SyntaxNode document, String impliedKind) {
        Mapping fields = Mapping.of(document, "the manifest");
        String word = fields.text("kind").orElse(impliedKind);
        if (word.isEmpty()) {
            throw fields.missing("kind");
        }
        if (word.matches("(?i).*list") && (fields.has("items") || word.equalsIgnoreCase("list"))) {
            fields.allowOnly("apiVersion", "kind", "metadata", "items");
            // The API server leaves the kind out of the items of a typed list.
            fields.values("items").forEach(item -> add(item, word.substring(0, word.length() - "list".length())));
            return;
        }
        Optional<Kind> kind = Arrays.stream(Kind.values())
                .filter(each -> each.word.equalsIgnoreCase(word))
                .findFirst();
        if (kind.isEmpty()) {
            skip(fields, word);
            return;
        }
        // A secret is checked when a volume uses it; it may as well be an application's.
        if (kind.get() != Kind.SECRET) {
            templateCheck.accept(document);
        }
        Manifest manifest = Manifest.of(kind.get(), document);
        inOrder.add(manifest);
        byKindAndName
                .computeIfAbsent(
                        kind.get().word + "/" + manifest.metadata().text("name").orElse(""), key -> new ArrayList<>())
                .add(manifest);
    }

    private void skip(Mapping fields, String kind) {
        String version = fields.text("apiVersion").orElse("v1");
        String hint = Suggestions.hint(kind, CORE_KINDS);
        boolean nearOneKind = hint.endsWith("?");
        if (nearOneKind && (version.equals("v1") || version.startsWith("storage.k8s.io/"))) {
            throw fields.placeOf("kind").error("Unknown kind " + quote(kind) + ". " + hint);
        }
        if (kind.equalsIgnoreCase("StatefulSet") && fields.block("spec").has("volumeClaimTemplates")) {
            warnings.add(
                    fields.placeOf("kind"),
                    "The claims that a StatefulSet makes are left out. Apply the output of `kubectl get pv -o yaml`"
                            + " to take over their volumes.");
        }
    }
}
