/**
 * Dropwizard's server, and what happens to a request in Jetty before Jersey sees it: authentication, limits, the
 * upload, metrics and the audit log. It knows no particular resource.
 */
package berth.api.server;
