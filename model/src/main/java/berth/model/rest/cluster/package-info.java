/** The bodies and answers about clusters and their nodes, plugins and owners. It may use {@code rest.common}. */
package berth.model.rest.cluster;
