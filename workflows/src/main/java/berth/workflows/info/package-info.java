/** What workflows and requests carry about nodes, plugins and the cluster. Values only. */
package berth.workflows.info;
