/** Which containers use which attachment on this host, kept in a file. It never calls the API. */
package berth.client.docker.counts;
