// Runs the relay's jobs in this page, each once, and says how they stand.
import { waitForQuiet } from '../again.js';
import { failure, host, session } from '../host.js';
import { callers } from '../reader.js';

const MAX_SEEN = 100;

/** @typedef {{id: string, waiting?: boolean, result?: Result, writes?: boolean, stayed?: boolean, progress?: object}} JobReport */

/** @param {string} name */
const isRead = (name) => host.builtinTools.some((tool) => tool.name === name && tool.isRead);
const unsent = () => failure('unavailable', 'The tab was closed, left or disconnected before anybody approved. Nothing was sent.');
const unfinished = () => failure('unknown', 'The tab was closed, left or disconnected before anybody approved a step. Earlier steps may have taken effect.');
/** @type {(job: {hasSteps: boolean}) => Result} */
const unapproved = (job) => (job.hasSteps ? unfinished() : unsent());
const unread = () => failure('unavailable', 'The tab was closed, left or disconnected during the read. Call again.');

export class Jobs {
  /** @type {string[]} */
  seen = [];
  /** @type {{id: string, tool: string, stop: AbortController, isWaiting: boolean, hasSteps: boolean}[]} */
  #running = [];
  /** @type {Promise<boolean> | undefined} Whether the page has outlasted the latest job's navigation. */
  #stays;

  /**
   * @param {import('./tools.js').Tools} tools
   * @param {(reports: JobReport[]) => void} tell
   */
  constructor(tools, tell) {
    this.tools = tools;
    this.tell = tell;
  }

  /** @param {import('./link.js').Job} job */
  async start({ id, tool = '', args, stop, used, progress }) {
    if (this.seen.includes(id)) return;
    this.seen = [...this.seen.slice(-MAX_SEEN), id];
    if (stop) {
      const stopped = this.#running.find((job) => job.id === stop);
      if (stopped) stopped.stop.abort();
      // Its job never came.
      else if (!this.seen.includes(stop)) this.tell([{ id: stop, result: stop.endsWith('>') ? unfinished() : unsent() }]);
      return;
    }
    // A task goes on also where a journey does not list it.
    const found = progress ? { name: tool, description: '', module: 'steps' } : this.tools.find(tool);
    const job = { id, tool: found?.name ?? tool, stop: new AbortController(), isWaiting: false, hasSteps: found?.module === 'steps' };
    let wasLeft = false;
    const noteLeaving = () => (wasLeft ||= job.isWaiting);
    this.#running.push(job);
    addEventListener('beforeunload', noteLeaving);
    const caller = { isRemote: true, used, progress };
    callers.set(job.stop.signal, caller);
    // A page that is made of scripts goes on after its load event.
    if (used || progress) await waitForQuiet();
    const options = { signal: job.stop.signal };
    const result = await (found ? host.execute(found, args ?? {}, options) : host.executeTool(tool, args ?? {}, options));
    removeEventListener('beforeunload', noteLeaving);
    this.#running = this.#running.filter((other) => other !== job);
    if (result.status !== 'navigating') return this.tell([{ id, result: wasLeft && result.status === 'declined' ? unapproved(job) : result }]);
    const report = { id, result, writes: !!session('last')?.writes, progress: caller.progress };
    this.tell([report]);
    const stayed = () => this.tell([{ ...report, stayed: true }]);
    this.#stays?.then((stays) => stays && stayed());
    this.#stays = undefined;
  }

  /** @type {NonNullable<Host['departing']>} */
  noteDeparture(stays) {
    if (this.#running.length) this.#stays = stays;
  }

  /** Tells the relay which job the approval panel is for. Calls that may ask run one at a time, in order. */
  noteActivity() {
    const asking = host.activity.find((entry) => entry.status === 'waiting');
    const waiting = this.#running.find((job) => job.tool === asking?.tool);
    for (const job of this.#running) {
      if (job.isWaiting === (job === waiting)) continue;
      job.isWaiting = job === waiting;
      this.tell([{ id: job.id, waiting: job.isWaiting }]);
    }
  }

  /**
   * Stops every job, and returns the results of those that are known to have done nothing.
   * @returns {JobReport[]}
   */
  abandon() {
    const harmless = this.#running.filter((job) => job.isWaiting || isRead(job.tool));
    const reports = harmless.map((job) => ({ id: job.id, result: job.isWaiting ? unapproved(job) : unread() }));
    for (const job of this.#running) job.stop.abort();
    return reports;
  }
}
