package berth.cli.bench;

/** One question that the benchmark answers. */
interface Section {
    void run(BenchCluster bench, Figures figures);
}
