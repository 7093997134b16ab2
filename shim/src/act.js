// Carries out the engine's plan: fill, read back, ask, act, and say what happened.
import { askForApproval } from './approval.js';
import { departure } from './core.js';
import { fire, press } from './fields/gestures.js';
import { rememberField, writeField } from './fields/write.js';
import { blame, isRead, openScene, release, settle } from './guard/scene.js';
import { approve, carriedBy, decline, noteValue, park } from './guard/unapproved.js';
import { failure, host } from './host.js';
import { marks, numberOf } from './snapshot.js';
import { markPrepared } from './ui/marks.js';

/** @typedef {import('./engine.js').Answer} Answer */
/** @typedef {ReturnType<typeof openScene>} Scene */

const GO_AHEAD = /^(approved|always|remembered|)$/;
// A caller in the page needs a moment to take the result before the page goes.
const HEAD_START = 50;
const LONGEST_DEPARTURE = 5000;

/** One call that changes the page, from its first reply to its result. */
class Action {
  /** @param {import('./core.js').Call} call */
  constructor(call) {
    this.call = call;
    /** @type {Outcome} */
    this.outcome = { statuses: [], alerts: [] };
    /** @type {(() => Promise<void>)[]} */
    this.undoes = [];
    /** @type {ReturnType<typeof noteValue>[]} */
    this.values = [];
    /** @type {Scene | undefined} */
    this.scene = undefined;
    /** @type {Act | undefined} */
    this.act = undefined;
    this.address = location.href;
  }

  /**
   * @param {Answer} answer
   * @returns {Promise<Result>}
   */
  async run(answer) {
    try {
      if (answer.fill) answer = await this.fill(answer);
      while (!answer.result) answer = await this.perform(answer);
    } catch (error) {
      if (this.call.acted) this.depart();
      else await this.undo(answer);
      throw error;
    } finally {
      this.end();
    }
    if (answer.undo) await this.undo(answer);
    else if (answer.result.status === 'navigating') this.depart();
    const { prepared, snapshot: { element } } = answer;
    if (prepared?.form) await markPrepared(element(prepared.form), element(prepared.button), prepared.needs);
    return answer.result;
  }

  /**
   * @param {Answer} answer
   * @param {Scene['mode']} mode
   */
  begin({ snapshot }, mode) {
    this.end();
    return (this.scene = openScene(snapshot, mode, this.outcome, (request) => this.decideLate(request, snapshot)));
  }

  /** Closes the scene. What it still holds waits for the values to be approved, or else is dropped. */
  end() {
    this.scene?.close();
    marks.before = undefined;
    for (const request of this.scene?.held.splice(0) ?? []) this.shelve(request);
  }

  /** @param {Outgoing} request */
  async shelve(request) {
    if (request.kind === 'form' || request.kind === 'navigation') return;
    const carried = carriedBy(request, await request.body);
    if (carried.length || (this.values.length && !this.act)) park(request, carried.length ? carried : this.values);
    else request.drop?.();
  }

  /** @param {Answer} answer */
  async fill(answer) {
    const scene = this.begin(answer, 'hold');
    try {
      for (const { element, value } of answer.plan?.steps ?? []) {
        if (this.call.signal?.aborted) break;
        const control = answer.snapshot.element(element), earlier = [...scene.held];
        this.undoes.unshift(rememberField(control));
        this.values.push(noteValue(control, value));
        blame(scene, 0);
        await writeField(control, value);
        // A form that one field sent is sent with the later fields too.
        for (const request of earlier) request.refresh?.();
      }
    } catch (/** @type {any} */ error) {
      this.outcome.error = String(error?.message);
    }
    await this.decideHeld((request) => isRead(request.method) && request.kind === 'fetch', false);
    scene.isOpen = false;
    if (this.call.signal?.aborted) this.outcome.decision = 'aborted';
    if (this.outcome.decision || this.outcome.refusal !== undefined) return this.report();
    return this.ask('filled', { holding: scene.held.length > 0 || !!this.outcome.blocked });
  }

  /** @param {Answer} answer */
  async perform(answer) {
    const { call, outcome } = this, act = /** @type {Act} */ (answer.act);
    if (!(await this.isApproved(answer))) return this.report();
    if (act.how === 'fetch') {
      await this.fetch(act.fetch ?? []);
    } else if (act.how === 'nothing' && this.scene) {
      this.scene.isOpen = true;
    } else if (act.how !== 'drop') {
      // What the fill set off belongs to the values, and goes with them.
      await Promise.all(this.scene?.held.splice(0).map((request) => this.shelve(request)) ?? []);
      this.cover(answer);
      this.act = act;
      call.acted = !!(act.cleared || act.prompt);
      const scene = this.begin(answer, act.cleared ? 'pass' : 'hold');
      blame(scene, 0);
      if (act.how === 'run') scene.writes++;
      // A registered tool may be waiting for a request that is held.
      Promise.resolve().then(() => this.trigger(act, answer.snapshot.element(act.element)))
        .then((output) => (outcome.output = output), (error) => (outcome.error = String(error?.message ?? error)))
        .finally(() => act.how === 'run' && scene.writes--);
    }
    const refusal = act.how !== 'fetch' && act.how !== 'drop' && await this.decideHeld(() => true, true);
    const { departure: leaving } = this.scene ?? {};
    if (this.scene) this.scene.isOpen = false;
    if (refusal) return refusal;
    if (leaving && this.act?.search && leaving.method === 'GET') await this.fetch([leaving.url]);
    return this.report();
  }

  /**
   * @param {Act} act
   * @param {any} target
   */
  trigger({ how, url }, target) {
    if (how === 'run') return this.call.tool.execute?.(this.call.args, { signal: this.call.signal ?? new AbortController().signal });
    if (how === 'enter' && target.localName === 'form') return HTMLFormElement.prototype.requestSubmit.call(target);
    if (how === 'enter') return ['keydown', 'keypress', 'keyup'].forEach((type) => fire(target, type, 'KeyboardEvent', { key: 'Enter', code: 'Enter', keyCode: 13, which: 13 }));
    const view = target.ownerDocument.defaultView, once = new AbortController();
    // An agent cannot follow a link into a new tab.
    if (target.target === '_blank' && url?.startsWith(location.origin + '/')) {
      view.addEventListener('click', (/** @type {Event} */ event) => {
        if (!event.defaultPrevented) location.assign(url);
        event.preventDefault();
      }, once);
    }
    // An image button sends where it was clicked, and made-up events are nowhere near it.
    if (target.type === 'image') target.click();
    else press(target);
    once.abort();
  }

  /** @param {Answer} answer */
  async isApproved(answer) {
    const decision = this.call.signal?.aborted && !this.call.acted ? 'aborted' : await askForApproval(this.call, answer);
    if (decision) this.outcome.decision = decision;
    return GO_AHEAD.test(decision);
  }

  /** @param {Answer} answer */
  cover({ act, snapshot }) {
    const covered = (act?.covers ?? []).map(snapshot.element);
    if (covered.length) approve((control) => covered.includes(control));
  }

  /**
   * Has the engine, and then the person, decide the held requests until the page is quiet.
   * @param {(request: Outgoing) => boolean} isDue
   * @param {boolean} waitsForTimers
   * @returns {Promise<Answer | undefined>} the call's last answer, if the engine ended it
   */
  async decideHeld(isDue, waitsForTimers) {
    const scene = /** @type {Scene} */ (this.scene);
    for (;;) {
      await settle(scene, isDue, waitsForTimers);
      // The suggestions that a search box asked for do not matter once the search itself goes.
      const request = (this.act?.search && scene.held.find((held) => held.leaves)) || scene.held.find(isDue);
      if (!request || (scene.departure && this.act?.search)) return undefined;
      scene.held.splice(scene.held.indexOf(request), 1);
      if (request.url === this.act?.url && request.method === 'GET') {
        release(scene, request);
        continue;
      }
      const answer = await this.decide(request, scene);
      if (answer.result) return answer;
      if (!GO_AHEAD.test(this.outcome.decision ?? '')) return undefined;
    }
  }

  /**
   * @param {Outgoing} request
   * @param {Scene} scene
   */
  async decide(request, scene) {
    const { kind, method, url, form, submitter } = request, body = await request.body;
    const carried = carriedBy(request, body), wasOpen = scene.isOpen;
    const answer = await this.call.ask('request', {
      masked: (/** @type {(text: string) => string} */ mask) => ({
        request: {
          kind, method, url: mask(url), body: mask((body ?? '').slice(0, 1e6)), carries: carried.length > 0,
          form: form && numberOf(form), submitter: submitter ? numberOf(submitter) : 0, approved: wasOpen && !!this.act?.prompt,
        },
      }),
    }, isRead(method) && kind === 'fetch' ? 'address' : 'whole').catch((error) => {
      request.drop?.();
      throw error;
    });
    const { act } = answer;
    // While the person decides, what the page sends is not the action's doing.
    scene.isOpen &&= !act?.prompt;
    const isApproved = act && await this.isApproved(answer);
    scene.isOpen = wasOpen;
    if (isApproved && act.how === 'release') {
      this.cover(answer);
      if (act.search) this.act = act;
      this.call.acted ||= !!act.prompt || !isRead(method);
      release(scene, request);
    } else if (act?.how === 'park' || answer.prepared) {
      await this.shelve(request);
    } else {
      request.drop?.();
    }
    return answer;
  }

  /**
   * Decides a request that the action set off after its result had gone.
   * @param {Outgoing} request
   * @param {Answer['snapshot']} snapshot
   */
  async decideLate(request, snapshot) {
    const late = new Action({ ...this.call, signal: undefined, report() {} });
    /** @type {any} */
    const scene = (late.scene = /** @type {any} */ ({ outcome: late.outcome, held: [], reads: 0, writes: 0, busyUntil: 0, snapshot }));
    try {
      const { act } = await late.decide(request, scene);
      if (scene.departure) late.outcome.navigation = scene.departure.url;
      if (act?.prompt) await late.ask('report', {}, 'address');
    } catch {
      // The request has been dropped, and nobody is waiting to be told.
    }
    scene.departure?.send();
  }

  /** @param {string[]} urls */
  async fetch(urls) {
    const { fetchForEngine } = await import('./fetching.js');
    const all = await Promise.all(urls.map(fetchForEngine));
    this.outcome.fetched = all.every(Boolean) ? /** @type {object[]} */ (all) : [];
  }

  /** @returns {Promise<Answer>} */
  async report() {
    const { outcome } = this;
    outcome.navigation = GO_AHEAD.test(outcome.decision ?? '') ? this.scene?.departure?.url : undefined;
    outcome.moved = location.href !== this.address;
    if (outcome.decision !== 'unloaded') {
      // A plain departure has nothing to read or redact.
      return this.ask('report', {}, outcome.navigation && this.act && !outcome.alerts.length && this.act.how !== 'run' ? 'address' : 'whole');
    }
    this.ask('report', {}, 'address').catch(() => {});
    return /** @type {Answer} */ ({ result: failure('declined', 'The page was left before anybody approved. Nothing was sent.'), snapshot: {} });
  }

  /**
   * @param {string} step
   * @param {object} more
   * @param {'whole' | 'address'} [extent]
   */
  ask(step, more, extent) {
    const { fetched, ...outcome } = this.outcome;
    /** @param {(text: string) => string} mask */
    const masked = (mask) => ({
      outcome: {
        ...outcome, alerts: outcome.alerts.slice(0, 5).map(mask),
        ...Object.fromEntries(/** @type {const} */ (['navigation', 'refusal', 'error']).map((key) => [key, outcome[key] && mask(outcome[key])])),
        output: host.parse(host.stringify(outcome.output ?? null) ?? 'null', (_, value) => (typeof value === 'string' ? mask(value) : value)),
        fetched: fetched?.map((/** @type {any} */ one) => ({ ...one, url: mask(one.url), body: btoa(mask(one.body)) })),
      },
    });
    return this.call.ask(step, { ...more, masked }, extent);
  }

  /** @param {Answer} answer */
  async undo(answer) {
    if (this.call.acted && this.outcome.refusal === undefined) return;
    const scene = this.begin(answer, 'drop');
    decline(this.outcome.decision || this.values.length ? this.values : []);
    for (const undo of this.undoes) await undo().catch(() => {});
    await settle(scene, () => false, false);
    this.end();
  }

  depart() {
    const leaving = this.scene?.departure;
    if (!leaving) return;
    departure.until = Date.now() + LONGEST_DEPARTURE;
    const stay = () => (departure.until = 0);
    AbortSignal.timeout(HEAD_START).addEventListener('abort', () => {
      leaving.send();
      // A download or a router keeps the page, and so does the back/forward cache.
      for (const type of ['navigateerror', 'navigatesuccess']) /** @type {any} */ (window).navigation?.addEventListener(type, stay, { once: true });
      addEventListener('pagehide', stay, { once: true });
    });
  }
}

/** @type {(call: import('./core.js').Call, answer: Answer) => Promise<Result>} */
export const carryOut = (call, answer) => new Action(call).run(answer);
