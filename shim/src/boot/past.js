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

  /**
   * Any write to an address makes its document unknown. For a large one, this returns what takes note of the answer.
   * @type {(method: unknown, url: unknown, body: unknown) => ((status: number, from: string) => void) | undefined}
   */
  function noteWrite(method, url, body) {
    if (/^(get|head|options)$/i.test(`${method ?? 'get'}`)) return;
    const { href, host: server } = Object.assign(view.document.createElement('a'), { href: url });
    if (server === location.host) past.lastWritten = href;
    past.documents = (past.documents ?? []).filter(([address]) => address !== href).slice(-4);
    if (typeof body !== 'string' || body.length <= 1000) return;
    /** @type {SentDocument} */
    const sent = [href, body];
    past.documents.push(sent);
    return (status, from) => {
      // An answer from another address may be a login page.
      const isSaved = status >= 200 && status < 300 && from === href;
      if (isSaved) sent[2] = `${method}`.toUpperCase();
    };
  }

  /** @type {typeof noteWrite} */
  function noteSent(method, url, body) {
    const isOwnPost = /^post$/i.test(`${method}`) && !host.hooks.fetch && !navigator.userActivation?.isActive;
    if (isOwnPost) past.sent = [...past.sent.slice(-99), [`${url}`, `${body ?? ''}`.slice(0, 2000)]];
    return noteWrite(method, url, body);
  }

  view.fetch = new Proxy(view.fetch, {
    apply(send, self, args) {
      const [input, init] = args;
      /** @type {Promise<Response>} */
      const answer = Reflect.apply(send, self, args);
      const noteAnswer = input?.url ? noteWrite(init?.method ?? input.method, input.url, init?.body) : noteSent(init?.method, input, init?.body);
      if (!noteAnswer) return answer;
      // The page gets the new promise, so that a failure which it does not handle is still reported.
      return answer.then((response) => {
        noteAnswer(response.status, response.url);
        return response;
      });
    },
  });
  after(view.XMLHttpRequest.prototype, 'open', 'apply', (self, method, url) => opened.set(self, [method, url]));
  after(view.XMLHttpRequest.prototype, 'send', 'apply', (self, body) => {
    const how = opened.get(self);
    const noteAnswer = noteSent(how?.[0], how?.[1], body);
    if (!noteAnswer) return;
    // The page may have opened it again for another request.
    const check = () => opened.get(self) === how && noteAnswer(self.status, self.responseURL);
    self.addEventListener('readystatechange', check);
    // A synchronous request has its answer already.
    check();
  });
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
