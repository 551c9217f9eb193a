/**
 * The activities that call a plugin's Controller service. They build the requests and check the answers; {@code call}
 * sends them. They touch nothing on the host.
 */
package berth.activities.controller;
