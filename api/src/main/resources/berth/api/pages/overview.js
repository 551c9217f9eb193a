// The first page: all problems, and then what the cluster consists of.
import { html, nothing } from './lit-html.js';
import { ago, badge, count, due, link, pairs, problems, section, table } from './parts.js';

export const overviewPage = {
  draw: ({ cluster, status, stale }) => html`
    <div class="title">
      <h1>${headline(cluster, status, stale)}</h1>
      <p class="quiet">
        ${count(status.volumes, 'volume')} · ${count(status.attachments, 'attachment')} · ${count(status.nodes.length, 'node')}
      </p>
    </div>
    <div id="problems">
      ${problems(cluster, status.problems)}
      ${status.omitted ? html`<p>And ${count(status.omitted, 'more problem')}.</p>` : nothing}
      ${status.unchecked.map((note) => html`<p class="quiet">${note}</p>`)}
    </div>
    ${section('nodes', 'Nodes', nodes(cluster, status))}
    ${section('plugins', 'Plugins', plugins(cluster, status))}
    ${section('schedules', 'Schedules', schedules(status))}`,
};

function headline(cluster, status, stale) {
  if (status.state === 'troubled') return `${cluster} has ${count(status.problems.length + status.omitted, 'problem')}`;
  return stale || status.state === 'unknown' ? `It is not known whether ${cluster} is well` : `${cluster} is well`;
}

export const controllerHealth = ({ controller }) => (controller ? badge(controller.healthy ? 'healthy' : 'unhealthy') : 'none');

function nodes(cluster, status) {
  const plugin = ({ name, healthy }) => html`${healthy ? name : badge(`${name} unhealthy`, 'bad')} `;
  return table(status.nodes, ({ name }) => name, {
    Node: ({ name }) => link(cluster, 'node', name),
    State: ({ state }) => badge(state),
    Volumes: ({ volumes }) => volumes.length,
    Plugins: (node) => node.plugins.map(plugin),
  }, 'No node has joined. Start one with berth worker node.');
}

function plugins(cluster, status) {
  return table(status.plugins.map(({ plugin }) => plugin), ({ name }) => name, {
    Plugin: ({ name }) => link(cluster, 'plugin', name),
    Driver: ({ driver, version }) => [driver, version].filter(Boolean).join(' '),
    Controller: controllerHealth,
    'Healthy nodes': (plugin) => `${plugin.nodes.healthy} of ${plugin.nodes.total}`,
  }, 'No plugin is installed. Add one with berth plugin install.');
}

function schedules(status) {
  return table(status.schedules, ({ name }) => name, {
    Schedule: ({ name }) => name,
    Selects: ({ selector, volumes, lastRunAt }) => html`${pairs(selector)} ${lastRunAt ? count(volumes, 'volume') : ''}`,
    When: ({ every, cron, timeZone }) => (every ? `every ${every}` : `${cron} (${timeZone ?? 'UTC'})`),
    Keeps: ({ keep }) => keep,
    'Last run': ({ lastRunAt }) => ago(lastRunAt),
    'Next run': ({ nextRunAt }) => (nextRunAt ? due(nextRunAt) : 'none'),
  }, 'No volume is snapshotted on a schedule. Add one with berth schedule create.');
}
