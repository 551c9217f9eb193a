/** A cluster's workflow, which holds its settings. */
package berth.workflows.cluster;
