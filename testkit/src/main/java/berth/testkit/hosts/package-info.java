/**
 * Test hosts: containers with systemd as process 1 and their own mount table, boot ID and network namespace. They
 * reach each other and nothing else. Needs root, on Debian with systemd-container.
 */
package berth.testkit.hosts;
