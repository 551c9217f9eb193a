/** Tokens, roles and callers: who is asking. Of the API it may use only {@code problem}. */
package berth.api.auth;
