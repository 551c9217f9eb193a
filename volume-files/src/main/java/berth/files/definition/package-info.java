/** The volume that every reader produces, and each format's words for access modes. It may use {@code syntax}. */
package berth.files.definition;
