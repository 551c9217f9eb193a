package berth.client.rest;

/**
 * What the API answered to a request that it accepted, or one item of a list.
 *
 * @param json the same as {@code body}, but whole
 * @param finished false if the wait for a change ran out first; the work goes on
 */
public record ApiAnswer<T>(T body, RawJson json, boolean finished) {}
