/**
 * The volumes and classes that every reader produces, their names, and each format's words for access modes. It may use
 * {@code syntax}.
 */
package berth.files.definition;
