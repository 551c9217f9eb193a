/** The jar's entry point and its tree of commands. A client command must load no server class. */
package berth.cli;
