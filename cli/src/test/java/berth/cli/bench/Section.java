package berth.cli.bench;

/** One question that the benchmark answers. */
interface Section {
    void run(Rig rig, Figures figures);
}
