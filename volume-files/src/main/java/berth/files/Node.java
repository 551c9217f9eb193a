package berth.files;

import java.util.List;

/** A value of HCL, JSON or YAML, and where it was written. */
sealed interface Node {
    Place place();

    /** Any scalar, as it was spelt: a driver is given strings, and {@code 000} or {@code 1.10} must stay so. */
    record Text(Place place, String value) implements Node {}

    record Null(Place place) implements Node {}

    record Items(Place place, List<Node> items) implements Node {}

    /** A key may repeat, as HCL's blocks do. */
    record Members(Place place, List<Member> members) implements Node {}

    record Member(Place place, String key, Node value) {}
}
