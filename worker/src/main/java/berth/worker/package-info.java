/**
 * The cluster worker and the node worker. Each wires activities to its task queues, and reports its plugins to their
 * workflows. This is the only module that registers the workflows' implementations.
 */
package berth.worker;
