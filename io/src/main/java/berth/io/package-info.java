/** Reads the text and key files that several processes share. */
package berth.io;
