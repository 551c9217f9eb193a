/**
 * The commands that use the REST API alone, with one package for each noun. This package only lists them. None of them
 * loads a server class.
 */
package berth.client;
