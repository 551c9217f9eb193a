/** A class's state. Free of Temporal. */
package berth.workflows.volumeclass.rules;
