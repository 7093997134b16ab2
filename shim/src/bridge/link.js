// The browser's line to the relay, and what it remembers of its pairing. The client's token is never here.

const KEY = 'webmcpd:bridge';
const HEADER = 'Webmcpd-Tab';
// Browsers refuse to keep more than 64 KB alive past a page's end, in all.
const MAX_KEEPALIVE_BYTES = 20000;
const MAX_POLL = 40000, MAX_PAUSE = 2000;

/**
 * The tab's own memory is in sessionStorage. The secret is in localStorage too, so that the person can choose another tab.
 * @typedef {object} Memory
 * @property {string} secret
 * @property {string} [tab]
 * @property {boolean} [isOpen] set while a page is showing, so that a duplicate of the tab can tell that it is one
 */

/** @typedef {{id: string, tool?: string, args?: object, stop?: string}} Job */
/** @typedef {{role: 'driven' | 'wanted' | 'spare' | 'vacant', jobs: Job[]}} Work */
/** @typedef {Pick<Host, 'stringify' | 'parse'> & {builtins: Pick<Host['builtins'], 'fetch' | 'URL'>}} Builtins */

/** An answer that trying again will not change. */
export class Refusal extends Error {
  /** @param {string} message @param {number} status */
  constructor(message, status) {
    super(message);
    this.isEnded = status === 410;
  }
}

export class Link {
  /** @param {Builtins} host */
  constructor(host) {
    this.host = host;
    const own = this.#read(sessionStorage);
    /** @type {Memory | null} */
    this.memory = own ?? this.#read(localStorage);
    /** Whether this very tab has been given the pairing. */
    this.isOwn = !!own;
  }

  /** @param {Storage} storage */
  #read(storage) {
    try {
      return this.host.parse(storage.getItem(KEY) ?? 'null');
    } catch {
      return null;
    }
  }

  /** @param {Memory} memory */
  remember(memory) {
    sessionStorage.setItem(KEY, this.host.stringify((this.memory = memory)));
  }

  share() {
    localStorage.setItem(KEY, this.host.stringify({ secret: this.memory?.secret }));
  }

  forget() {
    for (const storage of [sessionStorage, localStorage]) {
      if (this.#read(storage)?.secret === this.memory?.secret) storage.removeItem(KEY);
    }
    this.memory = null;
  }

  /**
   * Revokes the pairing, and keeps trying for as long as the page is there.
   * @param {object} [news] goes with it
   */
  async revoke(news) {
    const farewell = Object.assign(new Link(this.host), { memory: this.memory });
    this.forget();
    // A refusal means that it has ended already.
    await farewell.sendWithRetry('report', { ...news, end: true }, new AbortController().signal).catch(() => {});
  }

  /**
   * @param {'pair' | 'poll' | 'report'} path
   * @param {object} message
   * @param {AbortSignal} [signal]
   * @returns {Promise<any>}
   */
  async send(path, message, signal) {
    const { builtins, stringify, parse } = this.host, body = stringify(message);
    const timeout = AbortSignal.timeout(MAX_POLL);
    const response = await builtins.fetch(new builtins.URL('../../' + path, import.meta.url), {
      method: 'POST', body, signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
      keepalive: path === 'report' && body.length < MAX_KEEPALIVE_BYTES,
      headers: { 'Content-Type': 'application/json', [HEADER]: this.memory?.secret ?? 'none' },
    });
    const text = await response.text();
    const { ok, status } = response;
    // A service worker or a front proxy may answer in the relay's place.
    if (!response.headers.has(HEADER)) throw new Error(`The server answered ${status}.`);
    if (ok) return parse(text);
    throw status < 500 && status !== 429 ? new Refusal(text, status) : new Error(text);
  }

  /**
   * Sends until there is an answer, which the relay is made to allow. Throws only a Refusal, or when signal aborts.
   * @param {'poll' | 'report'} path
   * @param {object} message
   * @param {AbortSignal} signal
   */
  async sendWithRetry(path, message, signal) {
    for (let pause = 100; ; pause = Math.min(pause * 2, MAX_PAUSE)) {
      try {
        // A report is still worth having once its page has gone.
        return await this.send(path, message, path === 'poll' ? signal : undefined);
      } catch (error) {
        if (error instanceof Refusal || signal.aborted) throw error;
        await new Promise((resolve) => setTimeout(resolve, pause));
      }
    }
  }
}
