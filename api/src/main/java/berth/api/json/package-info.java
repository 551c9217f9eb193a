/** Jackson's set-up for answers and request bodies, and the wording of its errors. It uses no other API package. */
package berth.api.json;
