/** A snapshot's state and its steps. Free of Temporal. */
package berth.workflows.snapshot.rules;
