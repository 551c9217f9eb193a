/** Talks to Temporal from outside a workflow: the connection, reads, lists and liveness. Nothing here is replayed. */
package berth.temporal;
