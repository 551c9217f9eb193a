package berth.files.syntax;

import static berth.model.text.InvalidInputException.quote;

import berth.model.text.MountFlags;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the placeholders of a template or an example that nobody filled in. Messages never quote the value. */
public final class Placeholders {
    /** A form is {@code certain} if no password would have it by chance. */
    private record Form(String shape, boolean certain, Pattern pattern) {
        Form(String shape, boolean certain, String regex) {
            this(shape, certain, Pattern.compile(regex));
        }
    }

    private static final List<Form> FORMS = List.of(
            new Form("${...}", true, "\\$\\{[^}]{1,200}}"),
            new Form("{{...}}", true, "\\{\\{[^\"].{0,200}?}}|\\{\\{-"),
            new Form("{%...%}", true, "\\{%.{1,200}?%}"),
            new Form("%{...}", true, "%\\{~? ?(if|for|else|end)"),
            new Form("<%...%>", true, "<%.{1,200}?%>"),
            new Form("[[...]]", true, "\\[\\[-? ?[.$a-z].{0,200}?]]"),
            new Form("%NAME%", false, "%[A-Za-z_]\\w{2,80}%(?<!%\\p{XDigit}{2}%)"),
            new Form("$NAME", false, "\\$[A-Z_][A-Z0-9_]{1,80}|^\\$[a-z]\\w{0,80}$|\\$\\(\\w[^)]{0,80}\\)"),
            new Form("<name>", false, "<[A-Za-z][^<>\\n]{0,120}>"),
            new Form("{name}", false, "\\{[A-Za-z][\\w.-]{0,80}}"),
            new Form("[Name]", false, "\\[(?!REDACTED])[A-Z][A-Za-z _-]{3,80}]"),
            new Form("__NAME__", false, "__[A-Z][A-Z0-9_]{0,80}__"));

    /** What Kubernetes' provisioner or the driver itself fills in, from the claim's name. */
    private static final Pattern CLAIM_VARIABLE =
            Pattern.compile("(?i)\\$\\{\\.?pvc?\\.[^}]{1,200}}|\\{\\{[^}]{0,80}\\.PVC?Name[^}]{0,80}}}");

    private static final Set<String> SECRET_KEYS = Set.of("secrets", "data", "stringdata");
    private static final Set<String> UNREAD_KEYS = Set.of(
            "annotations", "managedfields", "status", "allocations", "attachments", "lasterror", "reason", "warnings");

    private Placeholders() {}

    public static boolean hasClaimVariable(String value) {
        return CLAIM_VARIABLE.matcher(value).find();
    }

    /** Throws at the first placeholder in a document. */
    public static void refuseIn(SyntaxNode document) {
        refuseIn(document, "", false);
    }

    /** For a file that did not parse: its first line with an unmistakable placeholder, comments aside. */
    static Optional<VolumeFileException> firstIn(String file, String text) {
        int number = 0;
        for (String line : text.split("\n", -1)) {
            number++;
            String code = CLAIM_VARIABLE.matcher(line).replaceAll("").strip();
            for (Form form : code.startsWith("#") || code.startsWith("//") ? List.<Form>of() : FORMS) {
                if (form.certain() && form.pattern().matcher(code).find()) {
                    return Optional.of(new SourceLine(file, number)
                            .error("The file is an unfilled template: this line has a placeholder like " + form.shape()
                                    + ". Render it first, and apply the result."));
                }
            }
        }
        return Optional.empty();
    }

    private static void refuseIn(SyntaxNode node, String key, boolean secret) {
        if (node instanceof SyntaxNode.Text text) {
            check(text.place(), key, text.value(), secret || MountFlags.carriesCredential(text.value()));
        } else if (node instanceof SyntaxNode.Items list) {
            list.items().forEach(item -> refuseIn(item, key, secret));
        } else if (node instanceof SyntaxNode.Members object) {
            for (SyntaxNode.Member member : object.members()) {
                String name = member.key().toLowerCase(Locale.ROOT);
                if (!UNREAD_KEYS.contains(name)) {
                    check(member.place(), member.key(), member.key(), false);
                    refuseIn(member.value(), member.key(), secret || SECRET_KEYS.contains(name));
                }
            }
        }
    }

    private static void check(SourceLine place, String key, String value, boolean secret) {
        String rest = CLAIM_VARIABLE.matcher(value).replaceAll("");
        for (Form form : FORMS) {
            boolean anywhere = form.certain() || !secret;
            if (anywhere
                    ? form.pattern().matcher(rest).find()
                    : form.pattern().matcher(rest).matches()) {
                throw place.error(quote(key) + " has an unfilled template placeholder, like " + form.shape()
                        + ". Fill it in, or pass --literal if the text is meant as it stands.");
            }
        }
    }
}
