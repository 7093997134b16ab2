// One showing of one page under one connection: asks the relay for work, and reports back.
import { host } from '../host.js';
import { nextCheck, rememberTab, tabMemory } from './connection.js';
import { Jobs } from './jobs.js';
import { sendWithRetry, sleep } from './link.js';
import { Tools } from './tools.js';

const MAX_HANDOVER = 1500;

/**
 * How a page comes to a connection. One that is "chosen" becomes the driven one, one that is "opened" does if
 * no tab has been yet, and one that is "watching" only learns how things stand.
 * @typedef {'chosen' | 'opened' | 'watching'} Arrival
 */

export class Attachment {
  #over = new AbortController();
  #sender = { tab: '', page: 0 };
  #tools = new Tools();
  #reportedTools = '';
  #toolsVersion = 0;
  #isReady = false;
  /** @type {import('./link.js').Role | undefined} */
  #role;
  jobs = new Jobs(this.#tools, (jobs) => this.#report({ jobs }));

  /**
   * @param {string} secret
   * @param {Promise<unknown>} settled resolves when the page is ready for calls
   * @param {(work: import('./link.js').Work) => void} show
   */
  constructor(secret, settled, show) {
    this.secret = secret;
    this.settled = settled;
    this.show = show;
  }

  /**
   * Goes on until it is stopped or the relay refuses, and then rejects.
   * @param {Arrival} arrival
   */
  async run(arrival) {
    const memory = await this.#identify(arrival);
    if (memory?.claim) arrival = 'chosen';
    // A tab in the background must not become the driven one behind the person's back.
    let isUnseen = arrival === 'opened' && document.hidden && (!memory || !!memory.isWatching);
    for (;;) {
      isUnseen &&= document.hidden;
      const work = await this.#poll(isUnseen ? 'watching' : arrival);
      if (arrival === 'chosen') arrival = 'opened';
      if (work.role === 'driven' && !this.#isReady) await this.#getReady();
      await this.settled;
      this.#over.signal.throwIfAborted();
      this.show(work);
      if (work.role !== 'driven') await nextCheck();
    }
  }

  /** @param {Arrival} arrival */
  async #identify(arrival) {
    // The page before this one may not have closed yet. In a duplicated tab it never will.
    const deadline = Date.now() + (arrival === 'opened' ? MAX_HANDOVER : 0);
    while (tabMemory(this.secret)?.isOpen && Date.now() < deadline) await sleep(25);
    const memory = tabMemory(this.secret);
    const isSameTab = !memory?.isOpen || /** @type {any} */ (document).wasDiscarded;
    this.#sender = { tab: (isSameTab && memory?.tab) || crypto.getRandomValues(new Uint32Array(2)).join('-'), page: Date.now() };
    return memory;
  }

  /** @param {Arrival} arrival */
  async #poll(arrival) {
    const { signal } = this.#over;
    const poll = { ...this.#sender, claim: arrival === 'chosen', passive: arrival === 'watching', ready: this.#isReady, seen: this.jobs.seen };
    /** @type {import('./link.js').Work} */
    const work = await sendWithRetry(this.secret, 'poll', poll, signal);
    signal.throwIfAborted();
    rememberTab(this.secret, { tab: this.#sender.tab, isOpen: true, isWatching: arrival === 'watching' });
    if (this.#role === 'driven' && work.role !== 'driven') {
      this.#isReady = false;
      this.#reportedTools = '';
      this.#report({ jobs: this.jobs.abandon() });
    }
    this.#role = work.role;
    this.#tools.offersSiteTools = work.siteTools;
    for (const job of work.jobs) this.jobs.start(job);
    return work;
  }

  async #getReady() {
    await this.settled;
    await host.getTools();
    this.#isReady = true;
    await this.noteChanges();
  }

  async noteChanges() {
    if (!this.#isReady || this.#over.signal.aborted) return;
    this.jobs.noteActivity();
    const tools = this.#tools.list();
    const text = host.stringify(tools);
    if (text === this.#reportedTools) return;
    this.#reportedTools = text;
    await this.#report({ tools, toolsVersion: ++this.#toolsVersion });
  }

  /** @param {object} news */
  async #report(news) {
    // The next poll finds out if the connection has ended.
    await sendWithRetry(this.secret, 'report', { ...this.#sender, ...news }, this.#over.signal).catch(() => {});
  }

  /** Stops for a page that goes, and leaves the tab's name to the next. */
  leave() {
    if (this.#role) rememberTab(this.secret, { tab: this.#sender.tab, isWatching: tabMemory(this.secret)?.isWatching });
    this.stop();
  }

  stop() {
    if (this.#over.signal.aborted) return;
    this.#over.abort();
    const mayBeDriven = !this.#role || this.#role === 'driven';
    if (mayBeDriven && this.#sender.tab) this.#report({ jobs: this.jobs.abandon(), left: true });
  }
}
