/** How requests, events and time change a volume. Free of Temporal. */
package berth.workflows.volume.rules;
