/** A plugin's state: its controllers, its nodes and who waits for it. Free of Temporal. */
package berth.workflows.plugin.rules;
