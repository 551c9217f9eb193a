/**
 * CSI calls as a test driver receives them: the socket, the call log, breaches and injected faults. Knows nothing
 * about the storage behind the calls.
 */
package berth.testkit.rpc;
