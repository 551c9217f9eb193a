// A page's address is its fragment: #/CLUSTER, #/CLUSTER/volumes?text=db or #/CLUSTER/nodes/NAME.

export function current() {
  const [path, query] = location.hash.slice(1).split(/\?(.*)/);
  const [, cluster, kind, name] = path.split('/').map((part) => new URLSearchParams(`part=${part}`).get('part'));
  return {
    // 0.1.0's page was bookmarked as #cluster=NAME.
    cluster: cluster || new URLSearchParams(path).get('cluster') || undefined,
    kind: kind || undefined,
    name: name || undefined,
    query: new URLSearchParams(query),
  };
}

export function address(cluster, kind, name, query = {}) {
  const path = [cluster, kind, name].filter(Boolean).map(encodeURIComponent).join('/');
  const given = new URLSearchParams(Object.entries(query).filter(([, value]) => value));
  return `#/${path}${given.size ? `?${given}` : ''}`;
}
