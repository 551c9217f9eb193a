/** A cluster's state. Free of Temporal. */
package berth.workflows.cluster.rules;
