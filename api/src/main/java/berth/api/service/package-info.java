/** What the API does, apart from HTTP. This package only wires its sub-packages, none of which uses it. */
package berth.api.service;
