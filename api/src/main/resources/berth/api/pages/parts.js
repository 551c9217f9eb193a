// The pieces that pages share. lit puts every value into the page as text.
import { html, nothing } from './lit-html.js';
import { repeat } from './directives/repeat.js';
import { address } from './address.js';
import { now } from './api.js';

const TONES = {
  good: ['ready', 'attached', 'healthy'],
  bad: ['failed', 'unreachable', 'unhealthy', 'late'],
  warn: ['creating', 'deleting', 'attaching', 'detaching', 'draining', 'fenced', 'failing'],
};
const PAGES = { volume: 'volumes', node: 'nodes', plugin: 'plugins' };

export const count = (number, noun) => `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;

export function span(ms) {
  const units = [['d', 86400000], ['h', 3600000], ['min', 60000], ['s', 1000]];
  const [unit, length] = units.find(([, each]) => ms >= 2 * each) ?? (ms < 1000 ? ['ms', 1] : ['s', 1000]);
  return `${unit === 's' && ms < 10000 ? Math.floor(ms / 100) / 10 : Math.floor(ms / length)} ${unit}`;
}

const seconds = (ms) => span(Math.max(1, Math.round(ms / 1000)) * 1000);
const time = (instant, text) => html`<time datetime=${instant} title=${new Date(instant).toLocaleString()}>${text}</time>`;
export const age = (instant) => time(instant, seconds(now() - Date.parse(instant)));
export const ago = (instant) => (instant ? html`${age(instant)} ago` : 'never');
export const due = (instant) => time(instant, Date.parse(instant) > now() ? `in ${seconds(Date.parse(instant) - now())}` : 'now');

export function size(bytes) {
  if (!bytes) return '';
  const power = Math.floor(Math.log2(bytes) / 10);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB', 'EiB'][power]}`;
}

export function badge(text, tone = Object.keys(TONES).find((each) => TONES[each].includes(text))) {
  return html`<span class="badge ${tone}">${text}</span>`;
}

export function link(cluster, about, name) {
  return PAGES[about] ? html`<a href=${address(cluster, PAGES[about], name)}>${name}</a>` : name;
}

/** Only a web address becomes a link. */
export function trace(url, text = 'Trace in Temporal') {
  return /^https?:\/\//i.test(url) ? html`<a class="trace" href=${url} rel="noreferrer">${text}</a>` : nothing;
}

export function pairs(map) {
  const entries = Object.entries(map ?? {});
  return entries.length ? entries.map(([key, value]) => html`<code class="pair">${key}=${value}</code> `) : '';
}

export function fullness(percent) {
  if (percent === undefined) return '';
  return html`<span class="fullness"><meter max="100" low="80" high="90" optimum="0" value=${percent} aria-label="Used"></meter>
    ${percent}%</span>`;
}

/** `columns` maps each heading to what its cell shows of a row. On a phone each row is a card. */
export function table(rows, keyOf, columns, none) {
  if (!rows.length) return html`<p class="quiet">${none}</p>`;
  const cells = (row) => Object.entries(columns).map(([heading, cell]) => {
    const shown = cell(row) ?? '';
    return html`<td data-label=${heading} class=${shown === '' ? 'empty' : nothing}><div>${shown}</div></td>`;
  });
  return html`
    <table>
      <thead><tr>${Object.keys(columns).map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
      <tbody>${repeat(rows, keyOf, (row) => html`<tr>${cells(row)}</tr>`)}</tbody>
    </table>`;
}

/** Leaves out the fields that have no value. */
export function fields(values) {
  const given = Object.entries(values).filter(([, value]) => value);
  return html`<dl>${repeat(given, ([name]) => name, ([name, value]) => html`<dt>${name}</dt><dd>${value}</dd>`)}</dl>`;
}

export const section = (id, heading, body) => html`<section id=${id}><h2>${heading}</h2>${body}</section>`;

export function title(kind, name, ...beside) {
  return html`<div class="title"><h1><span class="quiet">${kind}</span> ${name}</h1>${beside}</div>`;
}

export function problems(cluster, list) {
  const turns = new Map();
  // One volume can have several problems of a kind.
  const keyOf = ({ kind, about, name }) => {
    const key = `${kind} ${about} ${name}`;
    return `${key} ${turns.set(key, (turns.get(key) ?? 0) + 1).get(key)}`;
  };
  return list.length ? html`<ul class="problems">${repeat(list, keyOf, (each) => problem(cluster, each))}</ul>` : nothing;
}

function problem(cluster, { kind, critical, about, name, reason, since, nextRetryAt, command }) {
  return html`
    <li class=${critical ? 'bad' : 'warn'}>
      <div class="heading">
        <strong><span class="quiet">${about}</span> ${link(cluster, about, name)}</strong>
        ${badge(kind.replaceAll('-', ' '), critical ? 'bad' : 'warn')}
        <span class="quiet when">for ${age(since)}${nextRetryAt ? html`, next try ${due(nextRetryAt)}` : nothing}</span>
      </div>
      <p>${reason}</p>
      <div class="command"><code>${command}</code><button aria-label="Copy ${command}" @click=${copy}>Copy</button></div>
    </li>`;
}

/** A page that is served over plain HTTP has no clipboard, and there the command is left selected. */
function copy({ target }) {
  const command = target.previousElementSibling;
  getSelection().selectAllChildren(command);
  navigator.clipboard?.writeText(command.textContent).catch(() => {});
}
