// While an agent acts, a capture collects what the page sends, says and shows.
import { isPageLoad, isRead, later, nextTask } from './hooks.js';
import { isPoll, Progress } from './progress.js';

// All in milliseconds.
const QUIET = 30;
export const LONGEST_WAIT = 1200;
/** A timer that is longer hides a message or polls, rather than finishing an answer. */
const LONGEST_TIMER = 1500;
const LONGEST_SPIN = 3000;
const LONGEST_READ = 10000;
const LONGEST_WRITE = 20000;
const LONGEST_RUN = 120000;

/**
 * - watching: whatever the page does is the agent's doing.
 * - asking: the person is deciding, so what the page sends is not.
 * - reporting: the engine is being told what happened, and may ask for more.
 * - closed: the call has its result, or has gone on to another capture.
 * @typedef {'watching' | 'asking' | 'reporting' | 'closed'} State
 */

/** @type {Record<State, State[]>} */
const NEXT_STATES = {
  watching: ['asking', 'reporting', 'closed'],
  asking: ['watching', 'closed'],
  reporting: ['watching', 'closed'],
  closed: [],
};

/**
 * What becomes of requests: they are held for a verdict, pass because the
 * action was approved as a whole, or are dropped because it is being undone.
 * @typedef {'hold' | 'pass' | 'drop'} Mode
 */

/**
 * @typedef {object} Judges
 * @property {(request: Outgoing, cause: LateCause) => void} decideLate decides a request that comes when nothing is watching
 * @property {(request: Omit<Outgoing, 'send'>) => boolean} passesUnasked tells at once whether a request may go without a question
 * @property {(request: Omit<Outgoing, 'send'>) => boolean} decideAtOnce does the same for a request that fails if it may not
 * @property {(question: string) => boolean | undefined} answerConfirm answers a site's confirm(), or leaves it to the person
 */

export class Capture {
  /** @type {State} */
  #state = 'watching';
  #busyUntil = Date.now() + QUIET;
  #observer = new MutationObserver((records) => this.#noteChanges(records));
  #progress = new Progress();
  #lastTimerDue = 0;
  /** When a click or run stopped being watched, or 0. */
  actedUntil = 0;
  /** @type {Outgoing[]} */
  held = [];
  /** @type {Outgoing | undefined} The navigation that waits for the result to be delivered. */
  departure;
  /** @type {WeakSet<Node>} The nodes whose text has changed. */
  edited = new WeakSet();
  hasChangedPage = false;
  /** What is under way. Tasks are fills and registered tools. */
  pending = { reads: 0, writes: 0, tasks: 0 };

  /**
   * @param {Mode} mode
   * @param {Outcome} outcome
   * @param {Judges} judges
   */
  constructor(mode, outcome, judges) {
    this.mode = mode;
    this.outcome = outcome;
    this.judges = judges;
  }

  /** @param {State} state */
  is(state) {
    return this.#state === state;
  }

  /**
   * Moves to a state, if the present one leads there. Nothing else changes the state.
   * @param {State} state
   */
  enter(state) {
    if (!NEXT_STATES[this.#state].includes(state)) return;
    this.#state = state;
    if (state === 'closed') this.#observer.disconnect();
  }

  /** Ends the watch on a click or run, whose requests may still trail it. */
  finishAct() {
    this.enter('reporting');
    this.actedUntil = Date.now();
  }

  /** @param {Document} doc */
  observe(doc) {
    this.#observer.observe(doc, { subtree: true, childList: true, characterData: true, attributeFilter: ['open', 'style'] });
    this.#progress.watch(doc);
  }

  /** @param {MutationRecord[]} records */
  #noteChanges(records) {
    this.hasChangedPage ||= records.some(({ target, attributeName }) => target !== document.documentElement && attributeName !== 'style');
    for (const { type, target, addedNodes, attributeName } of records) {
      // A script's animation keeps the page busy, but is no news.
      if (attributeName === 'style') continue;
      this.#progress.noteChange();
      if (type === 'characterData') this.edited.add(target.parentNode ?? target);
      else if (attributeName || [...addedNodes].some(isText)) this.edited.add(target);
    }
    this.expectActivity(0);
  }

  /** @param {number} delay of a timer that the action has made the page set */
  noteTimer(delay) {
    if (delay <= LONGEST_TIMER) this.#lastTimerDue = Math.max(this.#lastTimerDue, Date.now() + delay);
  }

  /** Reports a click or run that has left no timer or request behind. */
  hasLeftNothing() {
    const hasRequests = this.outcome.isLoading || this.pending.reads + this.pending.writes > 0;
    return this.actedUntil > this.#lastTimerDue && !hasRequests && !this.#progress.showsSpinner();
  }

  /** @param {number} delay how soon the page will do more */
  expectActivity(delay) {
    this.#busyUntil = Math.max(this.#busyUntil, Date.now() + delay + QUIET);
  }

  /**
   * Sends a request and follows it, or keeps it for last if it would take the page away.
   * @param {Outgoing} request
   */
  async release(request) {
    if (request.leaves) {
      this.departure = request;
      return;
    }
    const kind = isRead(request.method) || request.isHarmless || isPoll(request.url) ? 'reads' : 'writes';
    const endRead = kind === 'reads' && !isPageLoad(request.kind) ? this.#progress.startRead(request.url) : undefined;
    const recordStatus = kind === 'writes' ? this.startWrite() : undefined;
    this.pending[kind]++;
    const status = await (isPageLoad(request.kind) ? later(0, request.send) : request.send());
    recordStatus?.(status ?? 200);
    this.pending[kind]--;
    endRead?.();
    this.#progress.noteAnswer();
    this.expectActivity(0);
  }

  /** @param {Promise<unknown>} work something that the result should not come before */
  async waitFor(work) {
    this.pending.reads++;
    await work.finally(() => this.pending.reads--);
  }

  /** Counts a write as unanswered until the returned function is given its status. */
  startWrite() {
    const { statuses } = this.outcome;
    const at = statuses.push(0) - 1;
    return (/** @type {number} */ status) => {
      statuses[at] = status;
    };
  }

  /**
   * Waits until the page has finished reacting, or until a request needs deciding.
   * @param {(request: Outgoing) => boolean} needsDeciding
   * @param {boolean} waitsForTimers
   */
  async settle(needsDeciding, waitsForTimers) {
    const start = Date.now();
    await nextTask();
    while (!this.departure && !this.held.some(needsDeciding)) {
      const longest = this.#longestWait(waitsForTimers);
      // The page gets its time to show a late answer, but one that keeps on asking does not keep the call.
      const from = longest < LONGEST_READ ? Math.min(Math.max(start, this.#progress.answeredAt), start + LONGEST_READ) : start;
      if (Date.now() - from >= longest) break;
      await later(10);
    }
    this.outcome.isLoading = this.#isLoading();
  }

  #isLoading() {
    return this.pending.reads > this.#progress.countPolls();
  }

  /** @param {boolean} waitsForTimers */
  #longestWait(waitsForTimers) {
    if (this.pending.tasks) return LONGEST_RUN;
    if (this.pending.writes) return LONGEST_WRITE;
    if (this.#isLoading()) return LONGEST_READ;
    const isBusy = Date.now() < this.#busyUntil;
    if (!waitsForTimers) return isBusy ? QUIET : 0;
    if (this.#progress.showsSpinner()) return LONGEST_SPIN;
    return this.#progress.isAnimating() || isBusy ? LONGEST_WAIT : 0;
  }
}

/** @type {(node: Node) => boolean} */
const isText = (node) => node.nodeType === Node.TEXT_NODE && !!node.nodeValue?.trim();
