/** All that Temporal replays, and nothing else. A change to a rule goes behind a {@link berth.workflows.entity.Change}. */
package berth.workflows;
