/** A node's workflow and its interface. */
package berth.workflows.node;
