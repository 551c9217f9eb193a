package berth.model.id;

/** A name with a type of its own, so that passing one kind for another does not compile. */
public interface Id extends Comparable<Id> {
    String value();

    @Override
    default int compareTo(Id other) {
        return value().compareTo(other.value());
    }
}
