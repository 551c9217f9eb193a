/** Secrets as they are stored: sealed, or by reference. */
package berth.model.secret;
