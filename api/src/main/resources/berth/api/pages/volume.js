// The page of a volume.
import { html, nothing } from './lit-html.js';
import { repeat } from './directives/repeat.js';
import { ago, badge, due, fields, fullness, link, pairs, problems, section, size, table, title, trace } from './parts.js';
import { waterfall } from './waterfall.js';

const STAGES = { created: 'Created', 'controller-published': 'Controller published', staged: 'Staged', published: 'Published' };
const FACTS = { yes: 'done', maybe: 'in doubt', no: 'not done', skipped: 'not needed' };

export const volumePage = {
  reads: ({ name }) => `volumes/${encodeURIComponent(name)}/overview`,
  draw({ cluster, status, detail, at }) {
    const own = problems(cluster, status.problems.filter(({ about, name }) => about === 'volume' && name === at.name));
    if (!detail) return html`${title('Volume', at.name)}${own}`;
    const { volume } = detail;
    return html`
      ${title('Volume', volume.id, badge(volume.state), trace(volume.traceUrl))}
      ${own}
      ${[volume.reason, ...volume.warnings].filter(Boolean).map((note) => html`<p>${note}</p>`)}
      ${section('attachments', 'Holders and queue', attachments(cluster, volume))}
      ${detail.nodes.length ? section('sequence', 'On each node', repeat(detail.nodes, ({ node }) => node, sequence)) : nothing}
      ${section('calls', 'Last requests', waterfall(detail.timeline))}
      ${section('snapshots', 'Snapshots', snapshots(detail.snapshots))}
      ${section('settings', 'Size and settings', settings(cluster, volume, detail.usage))}`;
  },
};

function attachments(cluster, volume) {
  return table(volume.attachments, ({ uid }) => uid, {
    Attachment: ({ name, readOnly }) => `${name}${readOnly ? ' (read-only)' : ''}`,
    Node: ({ node }) => link(cluster, 'node', node),
    State: ({ state, waitingFor }) => badge(waitingFor === 'volume' ? 'queued' : state),
    Since: ({ since }) => ago(since),
    Owner: ({ owner }) => owner,
    'Path or reason': progress,
  }, 'Nobody holds it.');
}

function progress({ path, reason, step, attempts, nextRetryAt, waitingFor, waitingForUrl, condition }) {
  if (!reason && !step) return condition?.message ?? (path && html`<code>${path}</code>`);
  return html`${reason}
    <span class="quiet">
      ${step}${attempts > 1 ? `, attempt ${attempts}` : ''}${nextRetryAt ? html`, next try ${due(nextRetryAt)}` : nothing}
    </span>
    ${trace(waitingForUrl, `Trace of the ${waitingFor === 'volume' ? 'holder' : waitingFor}`)}`;
}

function sequence({ node, stages }) {
  const stage = ({ name, state, failing }) => html`
    <li class="${state} ${failing ? 'failing' : ''}">${STAGES[name]}<small>${failing ? 'failing' : FACTS[state]}</small></li>`;
  return html`<div class="sequence"><h3>${node}</h3><ol>${stages.map(stage)}</ol></div>`;
}

function snapshots(found) {
  if (!found) return html`<p class="quiet">They are still being listed.</p>`;
  return table(found, ({ name }) => name, {
    Snapshot: ({ name }) => name,
    State: ({ state, reason }) => html`${badge(state)} ${reason}`,
    Taken: ({ createdAt }) => createdAt && ago(createdAt),
    Size: ({ sizeBytes }) => size(sizeBytes),
    Schedule: ({ schedule }) => schedule,
  }, 'It has none.');
}

function settings(cluster, volume, usage) {
  const { autoGrow } = volume;
  return fields({
    Size: size(volume.capacityBytes) || 'The driver does not say.',
    Used: usage
      ? html`${fullness(usage.percentUsed)} ${size(usage.availableBytes) || 'nothing'} free, as read ${ago(usage.readAt)}`
      : 'No node has read it lately.',
    Inodes: fullness(usage?.percentInodesUsed),
    Grows: autoGrow && `by ${autoGrow.by} when ${autoGrow.whenUsed} full, up to ${size(autoGrow.max)}`,
    Plugin: link(cluster, 'plugin', volume.plugin),
    Class: volume.class,
    'External ID': volume.externalId,
    Protected: volume.protected && 'yes',
    'Before its revert': volume.replaced && link(cluster, 'volume', volume.replaced),
    Access: volume.capabilities.map(({ accessMode, accessType }) => `${accessMode} (${accessType})`).join(', '),
    'File system': volume.fsType,
    'Mount flags': volume.mountFlags.join(' '),
    Labels: pairs(volume.labels),
    Parameters: pairs({ ...volume.parameters, ...volume.mutableParameters }),
    Source: pairs(volume.source),
    'Reachable from': volume.accessibleTopology.length && volume.accessibleTopology.map(pairs),
  });
}
