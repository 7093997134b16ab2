// Lets the paired MCP client drive this tab, and shows the person that it can.
import { host, setHost } from '../host.js';
import { showNotice } from '../ui/notice.js';
import { Jobs } from './jobs.js';
import { Link, Refusal } from './link.js';

// Editors and widgets start at the load event, but an advertisement must not hold up a call.
const MAX_LOAD = 3000;
const MAX_HANDOVER = 1500;

const NOTICES = {
  driven: 'An agent is attached to this tab.',
  spare: 'An agent is attached to another tab of this site.',
  vacant: 'An agent is connected, but its tab is closed.',
};

/** One showing of one page, from its arrival until it goes or another tab is chosen. */
class Attachment {
  #over = new AbortController();
  #tools = '';
  #toolsVersion = 0;
  #isReady = false;
  /** @type {keyof NOTICES | undefined} */
  #role;
  /** @type {{close(): void} | undefined} */
  #notice;

  /**
   * @param {Link} link
   * @param {import('./link.js').Memory} memory
   * @param {Promise<unknown>} settled
   */
  constructor(link, { secret, tab, isOpen }, settled) {
    this.link = link;
    this.settled = settled;
    const isSameTab = !isOpen || /** @type {any} */ (document).wasDiscarded;
    this.sender = { tab: (isSameTab && tab) || crypto.getRandomValues(new Uint32Array(2)).join('-'), page: Date.now() };
    this.memory = { secret, tab: this.sender.tab };
    this.jobs = new Jobs((jobs) => this.#tell({ jobs }));
    link.memory = this.memory;
  }

  /** @param {boolean} claim the person has chosen this tab */
  async run(claim) {
    try {
      if (!(await this.#poll(claim))) return;
      await this.settled;
      await host.getTools();
      this.#isReady = true;
      await this.noteChanges();
      this.#show();
      while (await this.#poll(false));
    } catch (error) {
      if (error instanceof Refusal && error.isEnded) this.#end();
    }
  }

  /**
   * Resolves to whether this tab is the driven one.
   * @param {boolean} claim
   */
  async #poll(claim) {
    const { signal } = this.#over;
    /** @type {import('./link.js').Work} */
    const { role, jobs } = await this.link.sendWithRetry('poll', { ...this.sender, claim, ready: this.#isReady, seen: this.jobs.seen }, signal);
    signal.throwIfAborted();
    if (role !== this.#role) this.#become(/** @type {keyof NOTICES} */ (role));
    for (const job of jobs) this.jobs.start(job);
    return role === 'driven';
  }

  /** @param {keyof NOTICES} role */
  #become(role) {
    this.#role = role;
    this.link.remember({ ...this.memory, isOpen: true });
    if (role === 'driven') return;
    this.#isReady = false;
    this.#tell({ jobs: this.jobs.abandon() });
    this.settled.then(() => this.#show());
  }

  #show() {
    if (!this.#role || this.#over.signal.aborted) return;
    const actions = [{ label: 'Disconnect', run: () => this.#disconnect() }];
    if (this.#role !== 'driven') actions.unshift({ label: 'Use this tab', run: () => attach(this.settled, true) });
    this.#notice = showNotice({ id: 'bridge', text: NOTICES[this.#role], actions });
  }

  async noteChanges() {
    if (!this.#isReady || this.#over.signal.aborted) return;
    this.jobs.noteActivity();
    const { tools } = host.inspect(), text = host.stringify(tools);
    if (text === this.#tools) return;
    this.#tools = text;
    await this.#tell({ tools, toolsVersion: ++this.#toolsVersion });
  }

  /** @param {object} news */
  async #tell(news) {
    // The next poll finds out if the pairing has ended.
    await this.link.sendWithRetry('report', { ...this.sender, ...news }, this.#over.signal).catch(() => {});
  }

  #disconnect() {
    this.link.revoke({ ...this.sender, jobs: this.jobs.abandon() });
    this.#end();
  }

  #end() {
    const wasDriven = this.#role === 'driven';
    this.stop();
    this.jobs.abandon();
    this.link.forget();
    if (wasDriven) showNotice({ id: 'bridge', text: 'The agent is disconnected.' });
  }

  leave() {
    if (this.#over.signal.aborted) return;
    this.stop();
    if (this.#role) this.link.remember(this.memory);
    if (this.#role !== 'spare') this.#tell({ jobs: this.jobs.abandon(), left: true });
  }

  stop() {
    this.#over.abort();
    this.#notice?.close();
  }
}

/** @type {Attachment | undefined} */
let attachment;

/**
 * @param {Promise<unknown>} settled
 * @param {boolean} claim
 */
async function attach(settled, claim) {
  let link = new Link(host);
  // The page before this one may not have closed yet. In a duplicated tab it never will.
  for (const since = Date.now(); link.memory?.isOpen && !claim && Date.now() - since < MAX_HANDOVER; link = new Link(host)) {
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
  // A tab in the background must not become the driven one behind the person's back.
  if (document.hidden && !link.isOwn) {
    document.addEventListener('visibilitychange', () => attach(settled, claim), { once: true });
  } else if (link.memory) {
    attachment?.stop();
    (attachment = new Attachment(link, link.memory, settled)).run(claim);
  }
}

/**
 * @param {Host} given
 * @param {Promise<unknown>} parsed
 */
export function resume(given, parsed) {
  if (window.top !== window) return;
  setHost(given);
  const settled = parsed.then(() => document.readyState === 'complete' || new Promise((resolve) => {
    addEventListener('load', () => setTimeout(resolve));
    setTimeout(resolve, MAX_LOAD);
  }));
  host.listeners.push(() => attachment?.noteChanges());
  host.departing = (url, stay) => attachment?.jobs.noteDeparture(url, stay);
  addEventListener('pagehide', () => attachment?.leave());
  addEventListener('pageshow', (event) => event.persisted && attach(settled, false));
  // Speculation rules may load a page that nobody has opened.
  if (/** @type {any} */ (document).prerendering) document.addEventListener('prerenderingchange', () => attach(settled, false));
  else attach(settled, false);
}
