/** What is on the wire to Temporal: Signal interfaces, the payload format, search attributes and failures. */
package berth.workflows.protocol;
