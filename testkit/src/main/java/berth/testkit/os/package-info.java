/** Processes, files, mounts, ports and network namespaces for tests. Uses only the JDK. */
package berth.testkit.os;
