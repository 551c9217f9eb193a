// What each list looks like. Text enters the page only through append(), so a driver's message is never markup.

const TONES = {
  ready: 'good', attached: 'good', healthy: 'good',
  failed: 'bad', unreachable: 'bad', fenced: 'bad', abnormal: 'bad', unhealthy: 'bad',
};

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return made;
}

const line = (...children) => element('div', '', children);
const quiet = (text) => text && element('div', 'quiet', text);
const strong = (text) => element('strong', '', text);
const message = (text) => text && element('div', 'message quiet', text);
const badge = (text, tone = TONES[text] ?? 'busy') => element('span', `badge ${tone}`, text);
const health = (healthy) => (healthy ? 'healthy' : 'unhealthy');

function trace({ traceUrl }) {
  if (!/^https?:\/\//i.test(traceUrl ?? '')) return null;
  return Object.assign(element('a', '', 'Trace'), { href: traceUrl, target: '_blank', rel: 'noreferrer' });
}

const isAbnormal = ({ condition }) => Boolean(condition?.abnormal);
const badges = (item) => [badge(item.state), isAbnormal(item) && [' ', badge('abnormal')]];

function why({ reason, lastError, warnings, condition, restoredAt }) {
  const error = lastError && `${lastError.rpc} ${lastError.code}: ${lastError.message}`;
  const fault = condition?.abnormal && [line(condition.message), quiet(condition.since && ['for ', since(condition.since)])];
  return [fault, restored(restoredAt), reason && line(reason), message(error), (warnings ?? []).map(quiet)];
}

function size(bytes) {
  if (!bytes) return null;
  const power = Math.floor(Math.log2(bytes) / 10);
  return `${Number((bytes / 1024 ** power).toFixed(1))}\u00a0${power ? `${'KMGTPE'[power - 1]}iB` : 'B'}`;
}

const since = (at) => at && Object.assign(element('time'), { dateTime: at, title: at });
const restored = (at) => at && quiet(['mounted again ', since(at), ' ago']);

/** Keeps ages current without drawing the tables again, which would drop the reader's selection. */
export function showAges() {
  for (const time of document.querySelectorAll('time')) {
    const seconds = Math.max(0, (Date.now() - Date.parse(time.dateTime)) / 1000);
    const [length, unit] = [[86400, 'd'], [3600, 'h'], [60, 'min']].find(([n]) => seconds >= 2 * n) ?? [1, 's'];
    time.textContent = `${Math.floor(seconds / length)} ${unit}`;
  }
}

/** Lower comes first: what needs a person, then what is held up, then what only waits its turn or is under way. */
function urgency({ state, waitingFor, queue, condition }) {
  if (state === 'failed' || condition?.abnormal || waitingFor === 'operator' || waitingFor === 'workload') return 0;
  return waitingFor && !(queue && waitingFor === 'volume') ? 1 : 2;
}

const unreadyFirst = (a, b) => isAbnormal(b) - isAbnormal(a) || (a.state === 'ready') - (b.state === 'ready');

export const TABLES = {
  attachments: {
    title: 'Stuck, abnormal and unfinished attachments',
    lists: ['detaching', 'attaching', 'failed'].map((state) => `attachments?state=${state}`),
    // The API has no filter for a condition, so these lists are read whole and sifted here.
    sifted: { 'attachments?state=attached': isAbnormal },
    empty: 'Nothing is stuck.',
    order: (a, b) => urgency(a) - urgency(b) || Date.parse(a.since) - Date.parse(b.since),
    columns: {
      Volume: (a) => [strong(a.volume), quiet(`as ${a.name}`), quiet(a.owner && `for ${a.owner}`)],
      Node: (a) => a.node,
      State: (a) => [badges(a), quiet(since(a.since))],
      'Waits for': (a) => [a.waitingFor && line(a.waitingFor), quiet(a.step), quiet(a.attempts > 1 && `${a.attempts} attempts`)],
      Why: why,
      History: trace,
    },
  },
  nodes: {
    title: 'Nodes',
    lists: ['nodes'],
    empty: 'No node worker has started yet.',
    order: unreadyFirst,
    columns: {
      Node: (n) => strong(n.name),
      State: (n) => badge(n.state),
      Plugins: (n) => (n.plugins ?? []).map((p) => [line(p.name, ' ', badge(health(p.healthy))), message(p.message)]),
      Volumes: (n) => n.volumes?.length,
      Notes: why,
      History: trace,
    },
  },
  plugins: {
    title: 'Plugins',
    lists: ['plugins'],
    empty: 'No worker has reported a plugin yet.',
    order: () => 0,
    columns: {
      Plugin: (p) => strong(p.name),
      Driver: (p) => p.driver,
      Version: (p) => p.version,
      Controller: ({ controller }) => (controller ? badge(health(controller.healthy)) : quiet('none')),
      Nodes: ({ nodes }) => badge(`${nodes.healthy} of ${nodes.total} healthy`, nodes.healthy < nodes.total ? 'bad' : 'good'),
      Notes: (p) => [why(p), message(p.controller?.message)],
      History: trace,
    },
  },
  volumes: {
    title: 'Volumes',
    lists: ['volumes'],
    empty: 'No volumes yet. Make one with: berth volume create',
    order: unreadyFirst,
    columns: {
      Volume: (v) => [strong(v.id), quiet(v.externalId)],
      State: badges,
      Plugin: (v) => v.plugin,
      Size: (v) => size(v.capacityBytes),
      Attachments: (v) => (v.attachments ?? []).map((a) => [line(`${a.name} on ${a.node} `, badges(a)), restored(a.restoredAt)]),
      Notes: why,
      History: trace,
    },
  },
};

export function drawTable({ title, empty, order, columns }, items, hasMore) {
  const heading = element('h2', '', title, element('span', 'quiet', `${items.length}${hasMore ? '+' : ''}`));
  if (items.length === 0) return [heading, element('p', 'card quiet', empty)];
  const head = element('tr', '', Object.keys(columns).map((name) => element('th', '', name)));
  const rows = [...items].sort(order)
    .map((item) => element('tr', '', Object.values(columns).map((cell) => element('td', '', cell(item)))));
  const table = element('table', '', element('thead', '', head), element('tbody', '', rows));
  return [heading, element('div', 'card', table)];
}
