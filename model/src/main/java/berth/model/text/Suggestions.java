package berth.model.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;

/** Finds the word that a user probably meant. */
public final class Suggestions {
    private static final int LONGEST_WORD = 128;

    private Suggestions() {}

    /** A sentence to append to an error: the nearest known word if one is near, else all of them. */
    public static String hint(String typed, Collection<String> known) {
        String word = typed.substring(0, Math.min(typed.length(), LONGEST_WORD)).toLowerCase(Locale.ROOT);
        return known.stream()
                .filter(candidate -> distance(word, candidate) <= Math.max(2, word.length() / 3))
                .min(Comparator.comparingInt(candidate -> distance(word, candidate)))
                .map(nearest -> "Did you mean \"" + nearest + "\"?")
                .orElseGet(() -> "Use one of: " + String.join(", ", known) + ".");
    }

    private static int distance(String word, String candidate) {
        String other = candidate.toLowerCase(Locale.ROOT);
        int[] row = new int[other.length() + 1];
        for (int j = 0; j < row.length; j++) {
            row[j] = j;
        }
        for (int i = 1; i <= word.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j < row.length; j++) {
                int substitution = diagonal + (word.charAt(i - 1) == other.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(substitution, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[other.length()];
    }
}
