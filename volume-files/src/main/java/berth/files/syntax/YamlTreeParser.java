package berth.files.syntax;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.events.SequenceStartEvent;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Reads YAML documents as plain trees. No object is constructed, and aliases are expanded within a budget. It reads SnakeYAML's events, since that library's own tree takes several times the memory. */
final class YamlTreeParser {
    private static final Set<Tag> PLAIN_TAGS =
            Set.of(Tag.STR, Tag.INT, Tag.FLOAT, Tag.BOOL, Tag.NULL, Tag.TIMESTAMP, Tag.MERGE, Tag.SEQ, Tag.MAP);

    private final String file;
    private final Parser events;
    private final Resolver tags = new Resolver();
    private final Map<String, Anchored> anchors = new HashMap<>();

    private SourceLine line;
    private int aliases;
    private int values;
    private long characters;
    private int deepest;

    /** With what each alias to it adds to the file. */
    private record Anchored(SyntaxNode node, int values, long characters, int height) {}

    private YamlTreeParser(String file, Parser events) {
        this.file = file;
        this.events = events;
        this.line = new SourceLine(file, 1);
    }

    static List<SyntaxNode> parse(String file, String text) {
        refuseLongLines(file, text);
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(FileLimits.FILE_BYTES);
        StreamReader reader = new StreamReader(text);
        try {
            return new YamlTreeParser(file, new ParserImpl(reader, options)).documents();
        } catch (MarkedYAMLException e) {
            // The full message quotes the line, and a password that starts with * or ! reads as an alias or a tag.
            String cause = String.valueOf(e.getProblem()).replaceFirst("(?s)(tag\\b).*", "$1");
            int line = e.getProblemMark() == null
                    ? reader.getLine()
                    : e.getProblemMark().getLine();
            throw new SourceLine(file, line + 1)
                    .error("This is not valid YAML: " + cause + ". Check the indentation and the quotes.");
        } catch (ReaderException e) {
            throw DocumentParser.placeOf(file, text, Math.max(0, text.indexOf(e.getCodePoint())))
                    .error("YAML allows no character U+%04X. Remove it.".formatted(e.getCodePoint()));
        } catch (YAMLException | NumberFormatException e) {
            throw new SourceLine(file, reader.getLine() + 1).error("This YAML cannot be read: " + e.getMessage() + ".");
        }
    }

    // SnakeYAML's time grows with the square of a token's length.
    private static void refuseLongLines(String file, String text) {
        int number = 0;
        for (Iterator<String> lines = text.lines().iterator(); lines.hasNext(); ) {
            String line = lines.next();
            number++;
            if (line.length() > FileLimits.YAML_LINE_KIB << 10) {
                throw new SourceLine(file, number)
                        .error("The line is over " + FileLimits.YAML_LINE_KIB + " KiB. Split it.");
            }
        }
    }

    private List<SyntaxNode> documents() {
        List<SyntaxNode> documents = new ArrayList<>();
        while (!events.checkEvent(Event.ID.StreamEnd)) {
            if (events.getEvent().is(Event.ID.DocumentStart)) {
                anchors.clear();
                documents.add(node(1));
            }
        }
        return documents;
    }

    private SyntaxNode node(int depth) {
        NodeEvent event = (NodeEvent) events.getEvent();
        int number = event.getStartMark().getLine() + 1;
        line = line.line() == number ? line : new SourceLine(file, number);
        SourceLine place = line;
        if (event instanceof AliasEvent) {
            return alias(event.getAnchor(), place, depth);
        }
        int valuesBefore = values;
        long charactersBefore = characters;
        int deepestBefore = deepest;
        deepest = 0;
        count(1, event instanceof ScalarEvent scalar ? scalar.getValue().length() : 0, depth, place);
        Tag tag = tagOf(event);
        if (!PLAIN_TAGS.contains(tag)) {
            throw place.error("YAML tags are never evaluated. Write the value itself, in quotes if it starts with !.");
        }
        SyntaxNode node;
        if (event instanceof ScalarEvent scalar) {
            node = tag.equals(Tag.NULL) ? new SyntaxNode.Null(place) : new SyntaxNode.Text(place, scalar.getValue());
        } else {
            node = event instanceof SequenceStartEvent
                    ? new SyntaxNode.Items(place, items(depth))
                    : new SyntaxNode.Members(place, members(depth));
            events.getEvent();
        }
        if (event.getAnchor() != null) {
            anchors.put(
                    event.getAnchor(),
                    new Anchored(node, values - valuesBefore, characters - charactersBefore, deepest - depth));
        }
        deepest = Math.max(deepest, deepestBefore);
        return node;
    }

    /** Its name is not quoted in an error, since a password that starts with * reads as an alias. */
    private SyntaxNode alias(String name, SourceLine place, int depth) {
        Anchored target = anchors.get(name);
        if (target == null) {
            throw place.error("This is not valid YAML: found undefined alias. Check the indentation and the quotes.");
        }
        if (target.values() > 1 && ++aliases > FileLimits.YAML_ALIASES) {
            throw place.error("The file has over " + FileLimits.YAML_ALIASES
                    + " aliases to lists and mappings. Use fewer, or split it.");
        }
        count(target.values(), target.characters(), depth + target.height(), place);
        return target.node();
    }

    private void count(int moreValues, long moreCharacters, int depth, SourceLine place) {
        values += moreValues;
        characters += moreCharacters;
        deepest = Math.max(deepest, depth);
        if (values > FileLimits.YAML_VALUES || characters > FileLimits.FILE_BYTES) {
            throw place.error("With its aliases expanded the file has over " + FileLimits.YAML_VALUES + " values or "
                    + FileLimits.FILE_MIB + " MiB. Use fewer aliases, or split it.");
        }
        if (depth > FileLimits.DEPTH) {
            throw FileLimits.tooDeep(place);
        }
    }

    private Tag tagOf(Event event) {
        String given = event instanceof ScalarEvent scalar ? scalar.getTag() : ((CollectionStartEvent) event).getTag();
        if (given != null && !given.equals("!")) {
            return new Tag(given);
        }
        return event instanceof ScalarEvent scalar
                ? tags.resolve(
                        NodeId.scalar, scalar.getValue(), scalar.getImplicit().canOmitTagInPlainScalar())
                : Tag.MAP;
    }

    private List<SyntaxNode> items(int depth) {
        List<SyntaxNode> items = new ArrayList<>();
        while (!events.checkEvent(Event.ID.SequenceEnd)) {
            items.add(node(depth + 1));
        }
        return List.copyOf(items);
    }

    private List<SyntaxNode.Member> members(int depth) {
        List<SyntaxNode.Member> members = new ArrayList<>();
        List<SyntaxNode> merged = new ArrayList<>();
        while (!events.checkEvent(Event.ID.MappingEnd)) {
            Event first = events.peekEvent();
            SyntaxNode key = node(depth + 1);
            SyntaxNode value = node(depth + 1);
            if (first instanceof ScalarEvent && tagOf(first).equals(Tag.MERGE)) {
                merged.addAll(value instanceof SyntaxNode.Items list ? list.items() : List.of(value));
            } else if (first instanceof ScalarEvent name) {
                members.add(new SyntaxNode.Member(key.place(), name.getValue().intern(), value));
            } else if (key instanceof SyntaxNode.Text aliased) {
                members.add(new SyntaxNode.Member(key.place(), aliased.value(), value));
            } else {
                throw key.place().error("A key must be plain text. Check the braces and brackets.");
            }
        }
        Set<String> keys = new HashSet<>();
        members.forEach(member -> keys.add(member.key()));
        for (SyntaxNode source : merged) {
            if (!(source instanceof SyntaxNode.Members defaults)) {
                throw source.place().error("<< merges mappings only. Point it at one.");
            }
            defaults.members().stream().filter(member -> keys.add(member.key())).forEach(members::add);
        }
        return List.copyOf(members);
    }
}
