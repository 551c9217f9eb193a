/**
 * The bodies and answers of the REST API, which the server and its clients share. States, codes and durations are
 * text, so that a client can read a newer server's. A client's mapper must skip unknown fields and read RFC 3339 times.
 */
package berth.model.rest;
