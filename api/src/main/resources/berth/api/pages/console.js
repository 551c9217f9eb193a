// Keeps the page of the current address up to date.
import { render } from './lit-html.js';
import { current } from './address.js';
import { get, token } from './api.js';
import { frame } from './frame.js';
import { overviewPage } from './overview.js';
import { nodePage, pluginPage } from './hosts.js';
import { searchPage } from './search.js';
import { volumePage } from './volume.js';

// Half of the API's period, so that each of its surveys is seen.
const REFRESH_MS = 2000;

/** All that is shown. `status` is of `cluster`, and `detail` of `page`; each goes when that changes. */
const view = { clusters: null, cluster: null, status: null, page: null, detail: null, failure: null, signIn: false };
let round = new AbortController();
let timer;

function pageAt({ kind, name }) {
  if (kind === 'volumes') return name ? volumePage : searchPage;
  return (name && { nodes: nodePage, plugins: pluginPage }[kind]) || overviewPage;
}

function draw() {
  const focused = document.activeElement;
  render(frame(view, { signIn, signOut }), document.body);
  // A row that moves is taken out of the document for a moment, and one that is gone cannot keep the focus.
  if (focused !== document.activeElement && focused !== document.body) {
    (focused.isConnected ? focused : document.querySelector('main')).focus({ preventScroll: true });
  }
}

function follow() {
  const at = current();
  const cluster = at.cluster ?? (view.clusters?.includes('default') ? 'default' : view.clusters?.[0]);
  const page = pageAt(at);
  if (cluster !== view.cluster || page !== view.page || at.name !== view.at.name) {
    Object.assign(view, { detail: null, failure: null, status: cluster === view.cluster ? view.status : null });
  }
  Object.assign(view, { cluster, page, at });
}

async function load(signal) {
  if (!view.clusters?.length) {
    view.clusters = (await get('?limit=1000', signal)).items.map(({ name }) => name);
    follow();
  }
  if (!view.cluster) return;
  const read = (path) => get(`/${encodeURIComponent(view.cluster)}/${path}`, signal);
  const show = (field) => (answer) => {
    signal.throwIfAborted();
    view[field] = answer;
    draw();
  };
  const path = view.page.reads?.(view.at);
  const outcomes = await Promise.allSettled([read('status').then(show('status')), path && read(path).then(show('detail'))]);
  const failed = outcomes.find(({ reason }) => reason);
  if (failed) throw Object.assign(new Error(failed.reason.message), { status: failed.reason.status, stale: failed === outcomes[0] });
}

async function refresh() {
  clearTimeout(timer);
  round.abort();
  round = new AbortController();
  const { signal } = round;
  follow();
  draw();
  const failure = await load(signal).then(() => null, (error) => error);
  if (signal.aborted) return;
  view.signIn = failure?.status === 401;
  view.failure = view.signIn && !token.present() ? null : failure;
  if (view.signIn) {
    token.forget();
    Object.assign(view, { clusters: null, status: null, detail: null });
  } else if (!document.hidden) {
    timer = setTimeout(refresh, REFRESH_MS);
  }
  draw();
  document.getElementById('token')?.focus();
}

function signIn(text) {
  token.set(text);
  refresh();
}

function signOut() {
  token.forget();
  Object.assign(view, { clusters: null, status: null, detail: null });
  refresh();
}

window.addEventListener('hashchange', () => {
  const { page, at } = view;
  refresh();
  if (page !== view.page || at.name !== view.at.name) {
    document.querySelector('main').focus();
    window.scrollTo(0, 0);
  }
});
document.addEventListener('visibilitychange', () => document.hidden || refresh());
refresh();
