/** An owner's state: its attachments and its lease. Free of Temporal. */
package berth.workflows.owner.rules;
