/** Reads Nomad's volume specifications and exports. It may use {@code syntax} and {@code definition}. */
package berth.files.nomad;
