/**
 * Turns references to secrets into their values, and redacts those from a driver's text. It reads the secrets folder
 * and the key file, and logs nothing.
 */
package berth.activities.secret;
