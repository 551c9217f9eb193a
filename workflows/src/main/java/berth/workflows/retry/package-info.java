/** The table from a CSI call and its gRPC code to what berth does next. */
package berth.workflows.retry;
