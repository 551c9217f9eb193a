/**
 * {@code berth dev} and {@code berth demo}: every part of berth in one JVM, beside a Temporal server of its own. They
 * listen on loopback only, and the demo uses nothing but the REST API.
 */
package berth.cli.dev;
