// Reads the REST API. The console sends nothing but GETs.
const TOKEN_KEY = 'berth-token';
// The API goes on with a read that is given up, so a slow one is there for a later try.
const TIMEOUT_MS = 5000;

let clockOffset = 0;

/** The time by the API's clock, which the viewer's may be far from. */
export const now = () => Date.now() + clockOffset;

export const token = {
  present: () => sessionStorage.getItem(TOKEN_KEY) !== null,
  // fetch() throws on a header that is not ASCII; this way the API gets to say that the token is unknown.
  set: (text) => sessionStorage.setItem(TOKEN_KEY, encodeURIComponent(text.trim())),
  forget: () => sessionStorage.removeItem(TOKEN_KEY),
};

export async function get(path, signal) {
  const headers = token.present() ? { Authorization: `Bearer ${sessionStorage.getItem(TOKEN_KEY)}` } : {};
  const response = await fetch(`v1/clusters${path}`, {
    headers,
    // Or a browser would queue this behind a request for the same address that hangs.
    cache: 'no-store',
    signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
  });
  const body = await response.json();
  if (!response.ok) throw Object.assign(new Error(body.detail), { status: response.status });
  const offset = Date.parse(response.headers.get('Date')) - Date.now();
  clockOffset = Math.abs(offset) > TIMEOUT_MS ? offset : 0;
  return body;
}
