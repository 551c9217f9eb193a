// Polls the REST API and keeps the status page current. It sends nothing but GETs.
import { drawTable, element, showAges, TABLES } from './tables.js';

const REFRESH_MS = 5000;
const REQUEST_MS = 15000;
const PAGE_SIZE = 100;
const TOKEN_KEY = 'berth-token';

const byId = (id) => document.getElementById(id);
const pagesWanted = {};
const drawnFrom = {};
let round = 0;
let timer;

async function get(path) {
  const token = sessionStorage.getItem(TOKEN_KEY);
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const response = await fetch(path, { headers, signal: AbortSignal.timeout(REQUEST_MS) });
  const body = await response.json();
  if (!response.ok) throw Object.assign(new Error(body.detail), { status: response.status });
  return body;
}

async function list(path, pages) {
  const items = [];
  let next;
  do {
    const query = new URLSearchParams({ limit: PAGE_SIZE, ...(next && { after: next }) });
    const page = await get(`${path}${path.includes('?') ? '&' : '?'}${query}`);
    items.push(...page.items);
    next = page.next;
  } while (next && items.length < pages * PAGE_SIZE);
  return { items, hasMore: Boolean(next) };
}

async function load(cluster, name) {
  const base = `v1/clusters/${encodeURIComponent(cluster)}/`;
  const { lists: paged, sifted = {} } = TABLES[name];
  const sift = async ([path, keep]) => ({ items: (await list(base + path, Infinity)).items.filter(keep) });
  const lists = await Promise.all([
    ...paged.map((path) => list(base + path, pagesWanted[name] ?? 1)),
    ...Object.entries(sifted).map(sift),
  ]);
  return { name, items: lists.flatMap((one) => one.items), hasMore: lists.some((one) => one.hasMore) };
}

function draw({ name, items, hasMore }) {
  const source = JSON.stringify([items, hasMore]);
  if (drawnFrom[name] === source) return;
  drawnFrom[name] = source;
  const more = Object.assign(element('button', '', 'Show more'), { hidden: !hasMore });
  more.onclick = () => {
    pagesWanted[name] = (pagesWanted[name] ?? 1) + 1;
    refresh();
  };
  byId(name).replaceChildren(...drawTable(TABLES[name], items, hasMore), more);
}

function offerClusters(names, chosen) {
  const select = byId('cluster');
  if ([...select.options].map((option) => option.value).join() !== names.join()) {
    select.replaceChildren(...names.map((name) => new Option(name)));
  }
  select.value = chosen;
  byId('cluster-choice').hidden = names.length === 0;
}

function notify(text) {
  Object.assign(byId('notice'), { textContent: text ?? '', hidden: !text });
}

function showStatus(cluster, tables) {
  tables.forEach(draw);
  showAges();
  Object.assign(byId('sections'), { hidden: !cluster, className: '' });
  byId('sign-in').hidden = true;
  byId('updated').textContent = `Updated ${new Date().toLocaleTimeString()}`;
  notify(!cluster && 'There is no cluster to show yet. Start one with: berth worker cluster');
}

function showFailure(error) {
  if (error.status === 401) {
    notify(sessionStorage.getItem(TOKEN_KEY) && error.message);
    sessionStorage.removeItem(TOKEN_KEY);
    byId('sections').hidden = byId('cluster-choice').hidden = true;
    byId('updated').textContent = '';
    byId('sign-in').hidden = false;
    byId('token').focus();
  } else {
    // What was known stays, dimmed: it is most needed when something is down.
    notify(error.status ? error.message : 'The API does not answer. Trying again.');
    byId('sections').className = 'stale';
  }
}

async function refresh() {
  clearTimeout(timer);
  const mine = ++round;
  const started = Date.now();
  let show;
  try {
    const names = (await list('v1/clusters', Infinity)).items.map(({ name }) => name);
    const wanted = new URLSearchParams(location.hash.slice(1)).get('cluster');
    const cluster = [wanted, 'default'].find((name) => names.includes(name)) ?? names[0];
    if (mine === round) offerClusters(names, cluster);
    const tables = cluster ? await Promise.all(Object.keys(TABLES).map((name) => load(cluster, name))) : [];
    show = () => showStatus(cluster, tables);
  } catch (error) {
    show = () => showFailure(error);
  }
  // A later round has begun, perhaps for another cluster or token.
  if (mine !== round) return;
  show();
  byId('sign-out').hidden = !sessionStorage.getItem(TOKEN_KEY);
  // A large cluster takes long to list, and an open tab must not keep Temporal busy.
  const pause = Math.max(REFRESH_MS, 5 * (Date.now() - started));
  if (byId('sign-in').hidden && !document.hidden) timer = setTimeout(refresh, pause);
}

byId('sign-in').onsubmit = (event) => {
  event.preventDefault();
  // fetch() throws on a header that is not ASCII; this way the API gets to say that the token is unknown.
  sessionStorage.setItem(TOKEN_KEY, encodeURIComponent(byId('token').value.trim()));
  byId('token').value = '';
  refresh();
};
byId('sign-out').onclick = () => {
  sessionStorage.removeItem(TOKEN_KEY);
  refresh();
};
byId('cluster').onchange = ({ target }) => {
  location.hash = new URLSearchParams({ cluster: target.value });
};
window.onhashchange = refresh;
document.onvisibilitychange = () => document.hidden || refresh();
refresh();
