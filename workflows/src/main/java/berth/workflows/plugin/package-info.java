/** A plugin's workflow and its interface. */
package berth.workflows.plugin;
