// What every page has: the header, the notice of a failure, and the sign-in.
import { html, nothing } from './lit-html.js';
import { address } from './address.js';
import { token } from './api.js';
import { ago, badge, count } from './parts.js';

export function frame(view, actions) {
  const { cluster, status, failure } = view;
  // What was known stays, since it is most needed when something is down. It never counts as well.
  const stale = Boolean(failure) && failure.stale !== false;
  document.title = [status && !stale && problemCount(status) && `(${problemCount(status)})`, view.at.name, cluster, 'berth']
    .filter(Boolean)
    .join(' ');
  return html`
    <header>
      <a class="brand" href=${address(cluster)}>berth</a>
      ${view.clusters?.length ? navigation(view) : nothing}
      <div class="aside">
        ${status ? html`<span id="verdict">${verdict(status, stale)}</span>` : nothing}
        ${token.present() ? html`<button id="sign-out" @click=${actions.signOut}>Forget token</button>` : nothing}
        <a href="docs">REST reference</a>
      </div>
    </header>
    <main tabindex="-1">
      <div id="notice" role="alert">${failure ? html`<p class="notice">${explain(failure, view)}</p>` : nothing}</div>
      ${view.signIn ? signIn(actions) : content(view, stale)}
    </main>
    <footer>${status ? html`Checked ${ago(status.checkedAt)}. The console only reads.` : nothing}</footer>`;
}

const problemCount = (status) => status.problems.length + status.omitted;

function verdict(status, stale) {
  if (stale || status.state === 'unknown') return badge('Unknown', 'warn');
  return status.state === 'well' ? badge('Well', 'good') : badge(count(problemCount(status), 'problem'), 'bad');
}

function explain(failure, view) {
  const cause = failure.status ? failure.message : 'The API does not answer. Trying again.';
  return (failure.stale === false ? view.detail : view.status) ? `${cause} What is shown is not current.` : cause;
}

function navigation({ clusters, cluster, at }) {
  const choose = ({ target }) => location.assign(address(target.value));
  const here = (is) => (is ? 'page' : nothing);
  return html`
    <select id="cluster" aria-label="Cluster" @change=${choose}>
      ${[...new Set([...clusters, cluster])].map((name) => html`<option .selected=${name === cluster}>${name}</option>`)}
    </select>
    <nav aria-label="Pages">
      <a href=${address(cluster)} aria-current=${here(!at.kind)}>Overview</a>
      <a href=${address(cluster, 'volumes')} aria-current=${here(at.kind === 'volumes' && !at.name)}>Volumes</a>
    </nav>`;
}

function content(view, stale) {
  if (view.clusters?.length === 0 && !view.cluster) {
    return html`<h1>No cluster yet</h1><p>Start one with <code>berth worker cluster</code>.</p>`;
  }
  if (!view.status) return html`<h1>${view.cluster ?? 'berth'}</h1>${view.failure ? nothing : html`<p>Loading…</p>`}`;
  return view.page.draw({ ...view, stale });
}

function signIn(actions) {
  const submit = (event) => {
    event.preventDefault();
    actions.signIn(event.target.elements.token.value);
    event.target.reset();
  };
  return html`
    <form id="sign-in" @submit=${submit}>
      <h1>This API needs a token</h1>
      <p class="quiet">A reader's is enough. It is kept in this tab only.</p>
      <input id="token" type="password" aria-label="Token" autocomplete="off" placeholder="berth_…" required>
      <button>Sign in</button>
    </form>`;
}
