/** The names of the cluster's volumes, kept on this host for when the API is away, and those that are hidden here. */
package berth.client.docker.names;
