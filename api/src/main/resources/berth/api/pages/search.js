// The volumes, searched by the API across all of them.
import { html, nothing } from './lit-html.js';
import { address } from './address.js';
import { badge, count, fullness, link, pairs, size, table } from './parts.js';

const FILTERS = ['text', 'node', 'plugin', 'state', 'after'];
const STATES = ['troubled', 'attached', 'detached', 'creating', 'ready', 'deleting'];

const filtersIn = (query) => Object.fromEntries([...query].filter(([name]) => FILTERS.includes(name)));

export const searchPage = {
  reads: ({ query }) => `search?${new URLSearchParams(filtersIn(query))}`,
  draw: ({ cluster, status, detail, at }) => html`
    <div class="title">
      <h1>Volumes</h1>
      <p id="matches" class="quiet" role="status">${detail ? `${count(detail.matches, 'volume')} found` : 'Searching…'}</p>
    </div>
    ${form(cluster, status, at.query)}
    ${detail ? matches(cluster, detail, filtersIn(at.query), 'No volume matches.') : nothing}`,
};

function form(cluster, status, query) {
  const search = ({ currentTarget }) =>
    location.replace(address(cluster, 'volumes', null, Object.fromEntries(new FormData(currentTarget))));
  const choice = (name, label, values) => html`
    <label>${label}
      <select name=${name}>
        <option value="" .selected=${!query.get(name)}>any</option>
        ${values.map((value) => html`<option .selected=${value === query.get(name)}>${value}</option>`)}
      </select>
    </label>`;
  // While someone types, the address follows the field and may be a letter behind it.
  const typing = document.activeElement.id === 'text';
  return html`
    <form class="filters" role="search" @input=${search} @submit=${(event) => event.preventDefault()}>
      <label class="wide">Name or label
        <input id="text" name="text" type="search" placeholder="orders, or tier=db"
          .value=${typing ? document.activeElement.value : query.get('text') ?? ''}>
      </label>
      ${choice('node', 'Node', status.nodes.map(({ name }) => name))}
      ${choice('plugin', 'Plugin', status.plugins.map(({ plugin }) => plugin.name))}
      ${choice('state', 'State', STATES)}
    </form>`;
}

export function matches(cluster, found, filters, none) {
  const use = ({ node, state }) => html`${link(cluster, 'node', node)} ${state === 'attached' ? nothing : badge(state)} `;
  const next = address(cluster, 'volumes', null, { ...filters, after: found.next });
  return html`
    <div id="volumes">
      ${table(found.items, ({ id }) => id, {
        Volume: ({ id }) => link(cluster, 'volume', id),
        State: ({ state, troubled }) => (troubled ? badge('troubled', 'bad') : badge(state)),
        Size: ({ capacityBytes }) => size(capacityBytes),
        Used: ({ percentUsed }) => fullness(percentUsed),
        Nodes: ({ attachments }) => (attachments.length ? attachments.map(use) : ''),
        Plugin: ({ plugin }) => link(cluster, 'plugin', plugin),
        Labels: ({ labels }) => pairs(labels),
      }, none)}
      ${found.next ? html`<p><a id="next" href=${next}>Next page</a></p>` : nothing}
    </div>`;
}
