package berth.client;

/**
 * One thing that an operator can do.
 *
 * @param advice a sentence that says when to do it, and what comes of it
 * @param command ready for a shell, but for any word in capitals that only the operator knows
 */
record Remedy(String advice, String command) {}
