/** What the kernel says of this host: mount tables, whether a mount answers, and which processes use it. It changes nothing. */
package berth.activities.host;
