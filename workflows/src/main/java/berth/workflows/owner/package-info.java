/** An owner's workflow and its interface. */
package berth.workflows.owner;
