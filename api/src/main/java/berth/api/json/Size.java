package berth.api.json;

/** A size in a request: a number of bytes, or text such as {@code 10GiB}. */
public record Size(long bytes) {}
