/** The loop that turns an entity's decisions into Temporal's commands. It makes no decision of its own. */
package berth.workflows.runtime;
