package berth.files.definition;

import static berth.model.text.InvalidInputException.quote;

import berth.files.syntax.SourceLine;
import berth.model.text.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Gives berth's names to objects of Kubernetes' and Nomad's namespaces, and refuses two that would share one. A clash
 * renames nothing, because an object's name would then depend on which other files are applied with it.
 */
public final class Namespaces {
    public static final String DEFAULT = "default";

    /** The values of {@code --prefix-namespace}. */
    public enum Prefixed {
        VOLUMES,
        SECRETS
    }

    /** What has a namespace there, and none in berth. */
    public enum Subject {
        VOLUME("volume", Prefixed.VOLUMES),
        SNAPSHOT("snapshot", Prefixed.VOLUMES),
        SECRET("secrets folder", Prefixed.SECRETS);

        private final String noun;
        private final Prefixed group;

        Subject(String noun, Prefixed group) {
            this.noun = noun;
            this.group = group;
        }
    }

    private record Use(SourceLine place, String name, String namespace) {
        @Override
        public String toString() {
            return quote(name) + " of namespace " + quote(namespace);
        }
    }

    private final Set<Prefixed> prefixed;
    private final Map<List<String>, Use> firstUses = new HashMap<>();

    public Namespaces(Set<Prefixed> prefixed) {
        this.prefixed = Set.copyOf(prefixed);
    }

    /** {@code NAMESPACE.NAME} if that was asked for and the namespace is not the default one, else the bare name. */
    public String nameOf(Subject subject, SourceLine place, String name, String namespace) {
        if (!prefixed.contains(subject.group) || namespace.equals(DEFAULT)) {
            return name;
        }
        String whole = namespace + "." + name;
        if (!Names.isValid(whole)) {
            throw place.error(quote(whole) + " cannot name a " + subject.noun + ". Change the name or the namespace, so"
                    + " that both together have at most 128 letters, digits, dots, underscores and hyphens.");
        }
        return whole;
    }

    /** Like {@link #nameOf}, and throws if an object of another namespace has that name. */
    public String reserve(Subject subject, SourceLine place, String name, String namespace) {
        String given = nameOf(subject, place, name, namespace);
        Use use = new Use(place, name, namespace);
        Use first = firstUses.computeIfAbsent(List.of(subject.noun, given), key -> use);
        if (!first.namespace().equals(namespace)) {
            throw place.error(use + " and " + first + ", at " + first.place() + ", would be one " + subject.noun + ", "
                    + quote(given) + ". " + remedy(subject));
        }
        return given;
    }

    public String remedy(Subject subject) {
        if (prefixed.contains(subject.group)) {
            return "Rename one.";
        }
        return subject.group == Prefixed.SECRETS
                ? "Rename one, or pass --prefix-namespace secrets, which names every such folder NAMESPACE.NAME."
                : "Rename one, or pass --prefix-namespace volumes, which names every volume NAMESPACE.NAME: one that"
                        + " was applied under its bare name is then made anew.";
    }
}
