/** The chaos run: random requests against a stack while its processes are killed and its driver fails. */
package berth.testkit.chaos;
