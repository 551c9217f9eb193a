package berth.files.syntax;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Reads YAML documents as plain trees. No object is constructed, and aliases are expanded within a budget. */
final class YamlTreeParser {
    private static final Set<Tag> PLAIN_TAGS =
            Set.of(Tag.STR, Tag.INT, Tag.FLOAT, Tag.BOOL, Tag.NULL, Tag.TIMESTAMP, Tag.MERGE, Tag.SEQ, Tag.MAP);

    private final String file;
    private int values;
    private long characters;

    private YamlTreeParser(String file) {
        this.file = file;
    }

    static List<SyntaxNode> parse(String file, String text) {
        refuseLongLines(file, text);
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(FileLimits.FILE_BYTES);
        options.setNestingDepthLimit(FileLimits.DEPTH);
        options.setMaxAliasesForCollections(FileLimits.YAML_ALIASES);
        StreamReader reader = new StreamReader(text);
        YamlTreeParser trees = new YamlTreeParser(file);
        List<SyntaxNode> documents = new ArrayList<>();
        try {
            Composer composer = new Composer(new ParserImpl(reader, options), new Resolver(), options);
            while (composer.checkNode()) {
                documents.add(trees.convert(composer.getNode(), 1));
            }
        } catch (MarkedYAMLException e) {
            // The full message quotes the line, and a password that starts with * or ! reads as an alias or a tag.
            String cause = String.valueOf(e.getProblem()).replaceFirst("(?s)(undefined alias|tag\\b).*", "$1");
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
        return documents;
    }

    // SnakeYAML's time grows with the square of a token's length.
    private static void refuseLongLines(String file, String text) {
        int number = 0;
        for (String line : text.split("\n", -1)) {
            number++;
            if (line.length() > FileLimits.YAML_LINE_KIB << 10) {
                throw new SourceLine(file, number)
                        .error("The line is over " + FileLimits.YAML_LINE_KIB + " KiB. Split it.");
            }
        }
    }

    private SyntaxNode convert(org.yaml.snakeyaml.nodes.Node node, int depth) {
        SourceLine place = new SourceLine(file, node.getStartMark().getLine() + 1);
        characters += node instanceof ScalarNode scalar ? scalar.getValue().length() : 0;
        if (++values > FileLimits.YAML_VALUES || characters > FileLimits.FILE_BYTES) {
            throw place.error("With its aliases expanded the file has over " + FileLimits.YAML_VALUES + " values or "
                    + FileLimits.FILE_MIB + " MiB. Use fewer aliases, or split it.");
        }
        if (depth > FileLimits.DEPTH) {
            throw FileLimits.tooDeep(place);
        }
        if (!PLAIN_TAGS.contains(node.getTag())) {
            throw place.error("YAML tags are never evaluated. Write the value itself, in quotes if it starts with !.");
        }
        if (node instanceof ScalarNode scalar) {
            return node.getTag().equals(Tag.NULL)
                    ? new SyntaxNode.Null(place)
                    : new SyntaxNode.Text(place, scalar.getValue());
        }
        if (node instanceof SequenceNode sequence) {
            List<SyntaxNode> items = new ArrayList<>();
            for (org.yaml.snakeyaml.nodes.Node item : sequence.getValue()) {
                items.add(convert(item, depth + 1));
            }
            return new SyntaxNode.Items(place, items);
        }
        return new SyntaxNode.Members(place, members((MappingNode) node, depth));
    }

    private List<SyntaxNode.Member> members(MappingNode mapping, int depth) {
        List<SyntaxNode.Member> members = new ArrayList<>();
        List<SyntaxNode> merged = new ArrayList<>();
        for (NodeTuple tuple : mapping.getValue()) {
            SyntaxNode key = convert(tuple.getKeyNode(), depth + 1);
            SyntaxNode value = convert(tuple.getValueNode(), depth + 1);
            if (tuple.getKeyNode().getTag().equals(Tag.MERGE)) {
                merged.addAll(value instanceof SyntaxNode.Items list ? list.items() : List.of(value));
            } else if (tuple.getKeyNode() instanceof ScalarNode name) {
                members.add(new SyntaxNode.Member(key.place(), name.getValue(), value));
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
        return members;
    }
}
