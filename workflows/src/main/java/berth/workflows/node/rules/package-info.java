/** A node's state: its report, drain, fence, claims and deferred clean-ups. Free of Temporal. */
package berth.workflows.node.rules;
