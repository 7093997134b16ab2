/* exported notePast */

/**
 * Notes what the guard must know of the time before it was loaded: what the page sends by itself,
 * the documents that it has saved,
 * which workers it has, and whether a person has worked in it.
 * @param {Host} host
 * @param {any} view
 */
function notePast(host, view) {
  const { past } = host;
  const opened = new WeakMap();

  /** @type {(owner: any, name: string, trap: 'apply' | 'construct', note: (self: any, ...args: any[]) => unknown) => void} */
  function after(owner, name, trap, note) {
    owner[name] &&= new Proxy(owner[name], {
      [trap](/** @type {any[]} */ ...call) {
        const result = /** @type {Function} */ (Reflect[trap])(...call);
        const isApply = trap === 'apply';
        note(isApply ? call[1] : result, ...call[isApply ? 2 : 1]);
        return result;
      },
    });
  }

  /** @type {(url: unknown, body: unknown) => void} Any other write to an address makes its document unknown. */
  function noteWrite(url, body) {
    const { href, host: server } = Object.assign(view.document.createElement('a'), { href: url });
    if (server === location.host) past.lastWritten = href;
    past.documents = (past.documents ?? []).filter(([address]) => address !== href).slice(-4);
    if (typeof body === 'string' && body.length > 1000) past.documents.push([href, body]);
  }

  /** @type {(method: unknown, url: unknown, body: unknown) => void} */
  function noteSent(method, url, body) {
    if (/^(post|put|patch|delete)$/i.test(`${method}`)) noteWrite(url, body);
    const isOwnPost = /^post$/i.test(`${method}`) && !host.hooks.fetch && !navigator.userActivation?.isActive;
    if (isOwnPost) past.sent = [...past.sent.slice(-99), [`${url}`, `${body ?? ''}`.slice(0, 2000)]];
  }

  after(view, 'fetch', 'apply', (_, url, init) => (url?.url ? (init?.method ?? url.method) !== 'GET' && noteWrite(url.url, init?.body) : noteSent(init?.method, url, init?.body)));
  after(view.XMLHttpRequest.prototype, 'open', 'apply', (self, method, url) => opened.set(self, [method, url]));
  after(view.XMLHttpRequest.prototype, 'send', 'apply', (self, body) => noteSent(opened.get(self)?.[0], opened.get(self)?.[1], body));
  after(view.WebSocket.prototype, 'send', 'apply', (self, body) => noteSent('post', self.url, body));
  after(view, 'Worker', 'construct', (worker, url) => past.workers.set(worker, `${url}`));
  after(view, 'SharedWorker', 'construct', (worker, url) => past.workers.set(worker.port, `${url}`));
  after(view, 'WebTransport', 'construct', () => (past.isUnguarded = true));
  for (const type of ['input', 'pointerdown']) {
    view.addEventListener(type, (/** @type {Event} */ event) => {
      if (!event.isTrusted || host.hooks.fetch || /^webmcpd-/.test(/** @type {any} */ (event.target).localName)) return;
      past.wasUsed = true;
      if (type === 'input') past.edited.add(event.composedPath()[0]);
    }, true);
  }
}
