package berth.files.kubernetes;

import static berth.model.text.InvalidInputException.quote;

import berth.files.kubernetes.Manifest.Kind;
import berth.files.syntax.Mapping;
import berth.files.syntax.SourceLine;
import berth.files.syntax.SyntaxNode;
import berth.files.syntax.WarningLog;
import berth.model.text.Names;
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
    private static final String SNAPSHOTTER_SECRET = "csi.storage.k8s.io/snapshotter-secret-";

    private final List<Manifest> inOrder = new ArrayList<>();
    // Few volumes need these, so they are not checked until one does.
    private final List<Mapping> snapshotClasses = new ArrayList<>();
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

    /** Each name once. */
    List<Manifest> storageClasses() {
        return all(Kind.STORAGE_CLASS).stream()
                .map(Manifest::name)
                .distinct()
                .flatMap(name -> find(Kind.STORAGE_CLASS, name).stream())
                .toList();
    }

    /** An object of a kind that has no namespaces. */
    Optional<Manifest> find(Kind kind, String name) {
        return lastOf(named(kind, name));
    }

    /** The object that the reference at {@code place} means. Throws if that could be in either of two namespaces. */
    Optional<Manifest> find(Kind kind, SourceLine place, String name, Optional<String> namespace) {
        List<Manifest> possible = named(kind, name).stream()
                .filter(manifest -> manifest.mayBeIn(namespace))
                .toList();
        List<Manifest> exact = possible.stream()
                .filter(manifest -> namespace.isPresent()
                        ? manifest.namespaceOrDefault().equals(namespace.get())
                        : manifest.namespace().isEmpty())
                .toList();
        if (!exact.isEmpty()) {
            return lastOf(exact);
        }
        for (Manifest other : possible) {
            Manifest first = possible.get(0);
            if (!other.namespace().equals(first.namespace())
                    && !(kind == Kind.SECRET && other.secretValues().equals(first.secretValues()))) {
                throw place.error(first + " is in " + Manifest.describe(first.namespace()) + ", at " + first.place()
                        + ", and in " + Manifest.describe(other.namespace()) + ", at " + other.place()
                        + ". Add the namespace of the one that is meant here.");
            }
        }
        return lastOf(possible);
    }

    /** The Secret that the driver's VolumeSnapshotClasses name, if that is one and the same for every snapshot. */
    Optional<SecretReference> snapshotterSecret(String driver) {
        Map<List<?>, SecretReference> distinct = new HashMap<>();
        for (Mapping snapshotClass : snapshotClasses) {
            if (snapshotClass.is("driver", driver)) {
                Mapping parameters = snapshotClass.block("parameters");
                String key = SNAPSHOTTER_SECRET + "name";
                Optional<String> namespace = parameters.text(SNAPSHOTTER_SECRET + "namespace");
                parameters
                        .text(key)
                        .ifPresent(name -> distinct.put(
                                List.of(name, namespace),
                                new SecretReference(
                                        parameters.placeOf(key), SecretReference.SNAPSHOTTER, name, namespace)));
            }
        }
        return distinct.values().stream()
                .filter(reference -> distinct.size() == 1
                        && Names.isValid(reference.name())
                        && reference.namespace().map(Names::isValid).orElse(true))
                .findFirst();
    }

    private List<Manifest> named(Kind kind, String name) {
        return byKindAndName.getOrDefault(kind.word + "/" + name, List.of());
    }

    /** As with kubectl apply, the later definition wins, except that a class's settings cannot change. */
    private Optional<Manifest> lastOf(List<Manifest> definitions) {
        if (definitions.isEmpty()) {
            return Optional.empty();
        }
        Manifest last = definitions.get(definitions.size() - 1);
        for (Manifest earlier : definitions.subList(0, definitions.size() - 1)) {
            if (last.kind() != Kind.STORAGE_CLASS && last.kind() != Kind.ATTRIBUTES_CLASS) {
                warnings.add(last.fields().place(), last + " is defined more than once. This one counts.");
            } else if (!earlier.classSettings().equals(last.classSettings())) {
                throw last.place()
                        .error(last + " is already defined otherwise at " + earlier.place()
                                + ". Keep one, or rename one.");
            }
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
        if (word.equalsIgnoreCase("VolumeSnapshotClass")) {
            snapshotClasses.add(fields);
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
