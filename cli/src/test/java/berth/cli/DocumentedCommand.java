package berth.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A {@code berth} command line in a page, a script or a unit file.
 *
 * @param inline it stands in a sentence or a table, where required arguments may be left out
 */
record DocumentedCommand(List<String> args, boolean inline) {
    private static final Pattern FENCED = Pattern.compile("(?ms)^ *```\\w*\n(.*?)^ *```");
    private static final Pattern INLINE = Pattern.compile("`([^`]+)`");

    /** berth where a shell or systemd expects a program, and not as an argument, as in {@code chgrp berth}. */
    private static final Pattern PROGRAM = Pattern.compile("(?m)(?:^ *(?:\\$ |Exec\\w+=-?)?|[(;|&]|-c ['\"]) *"
            + "(?:(?:if|then|else|while|until|do|exec|sudo|\\w+=\\S*) +)*"
            + "(?:(?:[\\w./]*/)?berth|\"\\$berth\") +(?=[a-z-])");

    /** The next word, unless the command ends at an operator, a comment or the end of the line. */
    private static final Pattern WORD = Pattern.compile("\\G *(?!#|\\d>)((?:\"[^\"]*\"|'[^'\n]*'|[^\\s\"';|&<>()])+)");

    static List<DocumentedCommand> inMarkdown(String page) {
        List<DocumentedCommand> commands = new ArrayList<>();
        FENCED.matcher(page).results().forEach(block -> commands.addAll(inScript(block.group(1))));
        commands.addAll(inProse(FENCED.matcher(page).replaceAll("")));
        return commands;
    }

    /** Also finds those that its comments have in backticks. */
    static List<DocumentedCommand> inScript(String script) {
        List<DocumentedCommand> commands = find(script.replace("\\\n", " ").replaceAll("(?m)(^| )#.*", ""), false);
        commands.addAll(inProse(script));
        return commands;
    }

    private static List<DocumentedCommand> inProse(String text) {
        return INLINE.matcher(text)
                .results()
                // A synopsis marks what is optional or repeatable, and a table escapes its bars.
                .map(span ->
                        span.group(1).replaceAll("[\\[\\]\\\\]|\\.\\.\\.", "").replace('\n', ' '))
                .flatMap(code -> find(code, true).stream())
                .toList();
    }

    private static List<DocumentedCommand> find(String code, boolean inline) {
        List<DocumentedCommand> commands = new ArrayList<>();
        for (Matcher program = PROGRAM.matcher(code); program.find(); ) {
            List<String> args = WORD.matcher(code.substring(program.end()))
                    .results()
                    .map(DocumentedCommand::unquote)
                    .toList();
            commands.add(new DocumentedCommand(args, inline));
        }
        return commands;
    }

    private static String unquote(MatchResult word) {
        return word.group(1).replaceAll("[\"']", "");
    }

    @Override
    public String toString() {
        return "berth " + String.join(" ", args);
    }
}
