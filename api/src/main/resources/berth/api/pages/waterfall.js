// Draws a volume's last requests, each with the calls that it led to on one axis of time.
import { html, nothing } from './lit-html.js';
import { ago, span } from './parts.js';

const MOST_REQUESTS = 8;
const OWN_STEPS = {
  ReserveExternalId: 'Check that no other volume has its disk',
  ReleaseExternalId: 'Release its disk\'s ID',
};

/** An event belongs to the last request on its node, or to the last on the volume itself. */
function requestsIn(timeline) {
  const requests = [];
  const open = new Map();
  for (const event of timeline) {
    if (event.by || !open.has(event.node)) {
      open.set(event.node, { first: event, events: [] });
      requests.push(open.get(event.node));
    }
    if (!event.by) open.get(event.node).events.push(event);
  }
  return requests.slice(-MOST_REQUESTS).reverse();
}

export function waterfall(timeline) {
  return timeline.length ? requestsIn(timeline).map(request) : html`<p class="quiet">Temporal has none any more.</p>`;
}

function request({ first, events }) {
  const start = Date.parse(first.at);
  const ends = events.filter(isCall).map(({ at, durationMs }) => Date.parse(at) + durationMs);
  const length = Math.max(start + 1, ...ends) - start;
  return html`
    <div class="request">
      <h3>
        ${first.by ? first.what : 'Without a request'}${first.node ? ` on ${first.node}` : ''}
        <span class="quiet">${first.by ? `by ${first.by},` : ''} ${ago(first.at)}${ends.length ? `, over ${span(length)}` : ''}</span>
      </h3>
      <ol>${events.map((event) => (isCall(event) ? call(event, start, length) : html`<li class="quiet"><p>${event.what}</p></li>`))}</ol>
    </div>`;
}

const isCall = ({ durationMs }) => durationMs !== undefined;

function call({ at, what, durationMs, error }, start, length) {
  const width = Math.max(0.6, (100 * durationMs) / length);
  const left = Math.min(100 - width, Math.max(0, (100 * (Date.parse(at) - start)) / length));
  return html`
    <li class=${error ? 'bad' : nothing}>
      <span>${OWN_STEPS[what] ?? what.replace('+', ', ')}</span>
      <svg aria-hidden="true"><rect x="${left}%" width="${width}%" height="100%" rx="2"></rect></svg>
      <span class="quiet">${span(durationMs)}</span>
      ${error ? html`<p>${error.code}: ${error.message}</p>` : nothing}
    </li>`;
}
