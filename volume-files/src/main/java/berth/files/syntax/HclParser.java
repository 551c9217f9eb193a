package berth.files.syntax;

import static berth.model.text.InvalidInputException.quote;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Reads HCL 1, the language of Nomad's volume specifications: literals, lists and blocks, with no expressions. hcl4j
 * does not fit: its lexer skips what it does not recognise, and its parser evaluates functions.
 */
final class HclParser {
    private static final Pattern LITERAL =
            Pattern.compile("(?i)true|false|-?(\\d++(\\.\\d*+)?(e[+-]?\\d++)?|0x[0-9a-f]++)");

    private final HclScanner scanner;
    private final WarningLog warnings;

    private HclParser(HclScanner scanner, WarningLog warnings) {
        this.scanner = scanner;
        this.warnings = warnings;
    }

    static SyntaxNode parse(String file, String text, WarningLog warnings) {
        HclScanner scanner = new HclScanner(file, text);
        scanner.peek();
        return new HclParser(scanner, warnings).body(scanner.place(), HclScanner.END, 1);
    }

    private SyntaxNode body(SourceLine start, int end, int depth) {
        List<SyntaxNode.Member> members = new ArrayList<>();
        Map<String, Integer> attributes = new HashMap<>();
        while (scanner.peek() != end) {
            if (scanner.peek() == HclScanner.END) {
                throw start.error("This block is not closed. Add the missing }.");
            }
            SyntaxNode.Member member = member(depth);
            Integer earlier = member.value() instanceof SyntaxNode.Text
                    ? attributes.putIfAbsent(member.key(), members.size())
                    : null;
            if (earlier == null) {
                members.add(member);
            } else {
                warnings.add(member.place(), quote(member.key()) + " is set again. As in Nomad, the last one counts.");
                members.set(earlier, member);
            }
            scanner.take(",");
        }
        scanner.take("}");
        return new SyntaxNode.Members(start, members);
    }

    private SyntaxNode.Member member(int depth) {
        SourceLine place = scanner.place();
        if (depth > FileLimits.DEPTH) {
            throw FileLimits.tooDeep(place);
        }
        String key = scanner.take("\"") ? scanner.string() : scanner.word();
        if (key.isEmpty()) {
            throw malformed(place);
        }
        if (scanner.take("=") || scanner.peek() == '{') {
            return new SyntaxNode.Member(place, key, value(key, depth + 1));
        }
        if (scanner.peek() == HclScanner.END || scanner.place().line() != place.line()) {
            throw malformed(place);
        }
        // A label: `a "b" { ... }` means `a { b { ... } }`.
        boolean blockFollows = scanner.peek() == '"' || Character.isLetter(scanner.peek());
        if (!blockFollows) {
            throw malformed(place);
        }
        SyntaxNode.Member labelled = member(depth + 1);
        if (!(labelled.value() instanceof SyntaxNode.Members)) {
            throw malformed(place);
        }
        return new SyntaxNode.Member(place, key, new SyntaxNode.Members(place, List.of(labelled)));
    }

    private SyntaxNode value(String key, int depth) {
        scanner.peek();
        SourceLine place = scanner.place();
        if (depth > FileLimits.DEPTH) {
            throw FileLimits.tooDeep(place);
        }
        if (scanner.take("\"")) {
            return new SyntaxNode.Text(place, scanner.string());
        }
        if (scanner.take("{")) {
            return body(place, '}', depth);
        }
        if (scanner.take("[")) {
            return list(key, place, depth);
        }
        if (scanner.take("<<")) {
            return new SyntaxNode.Text(place, scanner.heredoc());
        }
        String word = scanner.word();
        if (word.equals("null")) {
            return new SyntaxNode.Null(place);
        }
        if (!LITERAL.matcher(word).matches()) {
            throw place.error(quote(key) + " has no plain value. Variables, functions and templates are never"
                    + " evaluated: write the value itself, in straight double quotes.");
        }
        return new SyntaxNode.Text(place, word);
    }

    private SyntaxNode list(String key, SourceLine start, int depth) {
        List<SyntaxNode> items = new ArrayList<>();
        while (!scanner.take("]")) {
            items.add(value(key, depth + 1));
            if (!scanner.take(",") && scanner.peek() != ']') {
                throw scanner.place().error("The list " + quote(key) + " needs a comma or a ] before this.");
            }
        }
        return new SyntaxNode.Items(start, items);
    }

    private static VolumeFileException malformed(SourceLine place) {
        return place.error("This is not valid HCL. Write key = \"value\" or key { ... }, and quote a key that has a"
                + " slash or a colon in it.");
    }
}
