/**
 * Parses HCL, JSON and YAML into one tree that remembers its lines. It knows nothing of volumes, and uses no other
 * package of this module.
 */
package berth.files.syntax;
