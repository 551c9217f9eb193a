package berth.files.syntax;

import java.util.List;

/** A value of HCL, JSON or YAML, and where it was written. */
public sealed interface SyntaxNode {
    SourceLine place();

    /** Any scalar, as it was spelt: a driver is given strings, and {@code 000} or {@code 1.10} must stay so. */
    record Text(SourceLine place, String value) implements SyntaxNode {}

    record Null(SourceLine place) implements SyntaxNode {}

    record Items(SourceLine place, List<SyntaxNode> items) implements SyntaxNode {}

    /** A key may repeat, as HCL's blocks do. */
    record Members(SourceLine place, List<Member> members) implements SyntaxNode {}

    record Member(SourceLine place, String key, SyntaxNode value) {}
}
