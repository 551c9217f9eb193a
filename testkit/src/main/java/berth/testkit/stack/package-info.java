/**
 * A berth installation of real processes, and a REST client for it. Reaches berth only through its launcher and API.
 */
package berth.testkit.stack;
