package berth.files.syntax;

import static berth.model.text.InvalidInputException.quote;

import berth.model.text.InvalidInputException;
import berth.model.text.Suggestions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/** Typed access to a mapping whose keys are fixed. Keys ignore letter case, and null means absent. */
public final class Mapping {
    private final String name;
    private final SourceLine place;
    private final List<SyntaxNode.Member> members;

    private Mapping(String name, SourceLine place, List<SyntaxNode.Member> members) {
        this.name = name;
        this.place = place;
        this.members = members;
    }

    /** {@code name} is what messages call the mapping. */
    public static Mapping of(SyntaxNode node, String name) {
        if (node instanceof SyntaxNode.Members object) {
            return new Mapping(name, object.place(), object.members());
        }
        throw node.place().error("Expected keys and values for " + name + ". Check the indentation and the braces.");
    }

    public SourceLine place() {
        return place;
    }

    /** The key's line, or the mapping's if it lacks the key. */
    public SourceLine placeOf(String key) {
        return all(key).stream().map(SyntaxNode.Member::place).findFirst().orElse(place);
    }

    public boolean has(String key) {
        return !all(key).isEmpty();
    }

    public Mapping allowOnly(String... keys) {
        return allowOnly(List.of(keys), List.of());
    }

    /** Refuses any key that is neither {@code read} nor {@code ignored}, and suggests one of those that are read. */
    public Mapping allowOnly(Collection<String> read, Collection<String> ignored) {
        for (SyntaxNode.Member member : members) {
            if (read.stream().noneMatch(member.key()::equalsIgnoreCase)
                    && ignored.stream().noneMatch(member.key()::equalsIgnoreCase)) {
                throw member.place()
                        .error("Unknown key " + quote(member.key()) + " in " + name + ". "
                                + Suggestions.hint(member.key(), read));
            }
        }
        return this;
    }

    /** Stripped; empty if absent or blank. */
    public Optional<String> text(String key) {
        String found = null;
        for (SyntaxNode.Member member : all(key)) {
            String value = scalar(member.value(), key).strip();
            if (found != null && !found.equals(value)) {
                throw setTwice(member);
            }
            found = value;
        }
        return Optional.ofNullable(found).filter(value -> !value.isEmpty());
    }

    public String required(String key) {
        return text(key).orElseThrow(() -> missing(key));
    }

    public boolean is(String key, String value) {
        return text(key).filter(value::equalsIgnoreCase).isPresent();
    }

    /** Applies one of the text rules, such as {@code Sizes::parse}, and adds the line to its complaint. */
    public <T> Optional<T> parsed(String key, BiFunction<String, String, T> rule) {
        try {
            return text(key).map(value -> rule.apply(value, key));
        } catch (InvalidInputException e) {
            throw placeOf(key).error(String.valueOf(e.getMessage()));
        }
    }

    /** A list of scalars; a lone scalar is a list of one. */
    public List<String> texts(String key) {
        List<SyntaxNode.Member> found = all(key);
        if (found.size() > 1) {
            throw setTwice(found.get(1));
        }
        return values(key).stream()
                .map(item -> scalar(item, key).strip())
                .filter(value -> !value.isEmpty())
                .toList();
    }

    /** Every mapping under the key, whether it is repeated, a list, or alone. */
    public List<Mapping> blocks(String key) {
        return values(key).stream().map(item -> of(item, key)).toList();
    }

    /** The one mapping under the key; one with no keys if it is absent. */
    public Mapping block(String key) {
        List<Mapping> blocks = blocks(key);
        if (blocks.size() > 1) {
            throw blocks.get(1).place.error(quote(key) + " is given more than once. Join them into one.");
        }
        return new Mapping(key, placeOf(key), blocks.isEmpty() ? List.of() : blocks.get(0).members);
    }

    /** The user's own keys and values under the key, exactly as written. */
    public Map<String, String> map(String key) {
        List<SyntaxNode.Member> joined = new ArrayList<>();
        blocks(key).forEach(block -> joined.addAll(block.members));
        return new Mapping(key, place, joined).entries();
    }

    /** This mapping as the user's own keys and values. A key with no value has the empty one, as in Kubernetes. */
    public Map<String, String> entries() {
        Map<String, String> entries = new LinkedHashMap<>();
        for (SyntaxNode.Member member : members) {
            String value = member.value() instanceof SyntaxNode.Null ? "" : scalar(member.value(), member.key());
            String earlier = entries.put(member.key(), value);
            if (earlier != null && !earlier.equals(value)) {
                throw setTwice(member);
            }
        }
        return entries;
    }

    /** The values under the key, with a list opened up. */
    public List<SyntaxNode> values(String key) {
        return all(key).stream()
                .flatMap(member -> (member.value() instanceof SyntaxNode.Items list
                                ? list.items()
                                : List.of(member.value()))
                        .stream())
                .filter(item -> !(item instanceof SyntaxNode.Null))
                .toList();
    }

    public VolumeFileException missing(String key) {
        return placeOf(key).error(quote(key) + " is missing from " + name + ". Add it.");
    }

    private List<SyntaxNode.Member> all(String key) {
        return members.stream()
                .filter(member -> member.key().equalsIgnoreCase(key) && !(member.value() instanceof SyntaxNode.Null))
                .toList();
    }

    private VolumeFileException setTwice(SyntaxNode.Member member) {
        String remedy = member.key().equalsIgnoreCase("kind") ? "Put a line of --- between documents." : "Keep one.";
        return member.place().error(quote(member.key()) + " is set twice in " + name + ". " + remedy);
    }

    private static String scalar(SyntaxNode node, String key) {
        if (node instanceof SyntaxNode.Text text) {
            return text.value();
        }
        throw node.place()
                .error(quote(key) + " must be a single value. If its brackets or braces mark a placeholder, fill it"
                        + " in; if they are part of the value, put it in quotes.");
    }
}
