package berth.cli.bench;

/** One question that the benchmark answers. */
interface Section {
    /** Measures what has to be measured before any section has filled the cluster. */
    default void begin(Rig rig, Figures figures) {}

    void run(Rig rig, Figures figures);
}
