/**
 * {@code berth docker-plugin}: Docker's volume plugin protocol on a unix socket, served through the REST API. It is
 * the only package that uses Jetty.
 */
package berth.client.docker;
