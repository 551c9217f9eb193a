/** The routes. A resource only translates: it parses the request, calls one service and maps the result. */
package berth.api.resources;
