/** A snapshot's workflow and its interface. */
package berth.workflows.snapshot;
