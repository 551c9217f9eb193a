// The pages of a node and of a plugin.
import { html, nothing } from './lit-html.js';
import { address } from './address.js';
import { controllerHealth } from './overview.js';
import { badge, fields, link, pairs, problems, section, table, title, trace } from './parts.js';
import { matches } from './search.js';

const missing = (kind, name, cluster) => html`${title(kind, name)}<p>Cluster ${cluster} has no such ${kind.toLowerCase()}.</p>`;

const ON_NODE = {
  Health: ({ healthy, message }) => html`${badge(healthy ? 'healthy' : 'unhealthy')} ${message}`,
  'CSI node ID': ({ csiNodeId }) => csiNodeId,
  'Volume limit': ({ maxVolumes }) => maxVolumes,
  Topology: ({ topology }) => pairs(topology),
};

export const nodePage = {
  reads: ({ name }) => `search?${new URLSearchParams({ node: name })}`,
  draw({ cluster, status, detail, at }) {
    const node = status.nodes.find(({ name }) => name === at.name);
    if (!node) return missing('Node', at.name, cluster);
    const concerns = ({ about, name }) => (about === 'node' && name === node.name) || (about === 'volume' && node.volumes.includes(name));
    return html`
      ${title('Node', node.name, badge(node.state), trace(node.traceUrl))}
      ${problems(cluster, status.problems.filter(concerns))}
      ${[node.reason, ...node.warnings].filter(Boolean).map((note) => html`<p>${note}</p>`)}
      ${section('held', 'Volumes', detail ? matches(cluster, detail, { node: node.name }, 'It holds no volume.') : nothing)}
      ${section('plugins', 'Plugins', table(node.plugins, ({ name }) => name,
        { Plugin: ({ name }) => link(cluster, 'plugin', name), ...ON_NODE }, 'It has no plugin.'))}`;
  },
};

export const pluginPage = {
  draw({ cluster, status, at }) {
    const found = status.plugins.find(({ plugin }) => plugin.name === at.name);
    if (!found) return missing('Plugin', at.name, cluster);
    const { plugin, settings: { timeouts, ...settings } } = found;
    const nodes = status.nodes.flatMap((node) => node.plugins
      .filter(({ name }) => name === plugin.name)
      .map((there) => ({ ...there, node })));
    const unwell = nodes.filter(({ healthy }) => !healthy).map(({ node }) => node.name);
    const concerns = ({ about, name }) => (about === 'plugin' && name === plugin.name) || (about === 'node' && unwell.includes(name));
    return html`
      ${title('Plugin', plugin.name, trace(plugin.traceUrl))}
      ${problems(cluster, status.problems.filter(concerns))}
      ${section('driver', 'Driver', fields({
        Name: plugin.driver,
        Version: plugin.version,
        Controller: html`${controllerHealth(plugin)} ${plugin.controller?.message}`,
        Capabilities: plugin.controller?.capabilities.join(', '),
        Note: plugin.reason,
        Settings: pairs(settings),
        Timeouts: pairs(timeouts),
        Volumes: html`<a href=${address(cluster, 'volumes', null, { plugin: plugin.name })}>List its volumes</a>`,
      }))}
      ${section('nodes', 'Nodes', table(nodes, ({ node }) => node.name, {
        Node: ({ node }) => html`${link(cluster, 'node', node.name)} ${node.state === 'ready' ? nothing : badge(node.state)}`,
        ...ON_NODE,
      }, 'No node has this plugin.'))}`;
  },
};
