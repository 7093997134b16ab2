// Runs tool calls. Reads end here; whatever changes the page goes on to action.js, one call at a time.
import { awaitsNextPage } from './departure.js';
import { ask, hasLostTarget } from './engine.js';
import { failure, host, setHost } from './host.js';
import { callers, describeCaller, remember } from './reader.js';
import { rowsAway } from './page/lists.js';
import { prefix } from './snapshot.js';
import { showInspector } from './ui/inspector.js';
import { markTouched } from './ui/marks.js';
import { completeHost, moduleOf } from './upgrade/firstboot.js';
import { canHandOver, handOver, isHandedOver, successor } from './upgrade/successor.js';

export { executeInFallback } from './fallback/execute.js';

const MOST_ACTIVITY = 100;

/**
 * One call in progress.
 * @typedef {object} Call
 * @property {ToolDefinition & Partial<PageTool>} tool
 * @property {any} args
 * @property {AbortSignal} [signal]
 * @property {import('./reader.js').Caller} caller
 * @property {boolean} mayWait for something that the page is still loading
 * @property {(step: string, more?: Record<string, any>, extent?: 'whole' | 'address') => Promise<import('./engine.js').Answer>} ask
 * @property {(status: string) => void} report shows the call's state in the activity feed
 * @property {boolean} [asked] a person has been asked
 * @property {boolean} [acted] something may have been sent
 */

/** @type {Promise<unknown>} */
let queue = Promise.resolve();
/** @type {{text: string, call: Call, result: Promise<Result>}[]} */
let pending = [];
/** @type {{refresh(): void} | undefined} */
let inspector;
/** @type {ResizeObserver | undefined} */
let formWatcher;
/** @type {WeakMap<Element, boolean>} */
const wasShown = new WeakMap();
/** @type {Promise<unknown>} The latest step that a call has sent to the engine. */
let asking = Promise.resolve();

/** @param {Host} given */
export function connect(given) {
  completeHost(given, (tool, args, options) => call(tool, args, options?.signal));
  setHost(given);
}

/** @returns {Promise<void>} */
export async function relist() {
  // A call's reply knows the journeys from the whole page, and must not be overtaken.
  await asking.catch(() => {});
  try {
    watchForms((await ask({ step: 'tools', journeys: host.manifest?.journeys }, 'forms')).snapshot);
  } catch (/** @type {any} */ error) {
    if (!error.isOtherProtocol || !canHandOver()) throw error;
    await (await successor()).relist();
  }
}

/**
 * Notices a form or dialog being shown or hidden, at no cost while none is.
 * @param {import('./snapshot.js').Snapshot} snapshot
 */
function watchForms({ forms, dialogs }) {
  formWatcher ??= new ResizeObserver((entries) => {
    for (const { target, contentRect } of entries) {
      const isShown = contentRect.width > 0;
      if (wasShown.get(target) === !isShown) host.changed();
      wasShown.set(target, isShown);
      if (!target.isConnected) formWatcher?.unobserve(target);
    }
  });
  for (const form of [...dialogs, ...forms].slice(0, 200)) {
    if (wasShown.has(form)) continue;
    wasShown.set(form, form.clientWidth > 0);
    formWatcher.observe(form);
  }
}

export function showActivity() {
  const { config } = host, pageConfig = /** @type {any} */ (window).AgentReadyConfig;
  if (inspector || !(config.console || (config.inspector && pageConfig?.inspector !== false))) return;
  const view = { siteName: String(pageConfig?.siteName ?? location.host), inspect: host.inspect, executeTool: host.executeTool };
  inspector = showInspector(view, { open: !!config.console, console: !!config.console });
  host.listeners.push(inspector.refresh);
}

/**
 * Runs one call. It never rejects.
 * @param {ToolDefinition & Partial<PageTool>} tool
 * @param {any} args
 * @param {AbortSignal} [signal]
 * @returns {Promise<Result>}
 */
export async function call(tool, args, signal) {
  if (isHandedOver()) return handOver({ tool, args, signal });
  try {
    args = (typeof args === 'string' ? host.parse(args) : args) ?? {};
  } catch {
    // Reported below.
  }
  if (typeof args !== 'object' || Array.isArray(args)) return failure('invalid', 'The arguments must be a JSON object.');
  /** @type {Activity} */
  const entry = { tool: tool.name, time: Date.now(), status: 'running' };
  /** @type {Reply['plan']} */
  let plan;
  const caller = (signal && callers.get(signal)) ?? {};
  /** @type {Call} */
  const self = {
    tool, args, signal, caller,
    mayWait: !!(caller.used || caller.run?.done.length),
    report(status) {
      entry.status = status;
      if (caller.parent && status === 'waiting') caller.parent.asked = true;
      caller.parent?.report(status === 'waiting' ? status : 'running');
      for (const listener of host.listeners) listener();
    },
    async ask(step, more, extent) {
      const send = () => ask({ step, tool: tool.name, args, plan, registered: tool.execute && tool, ...describeCaller(caller, self.mayWait), ...more }, extent);
      const reply = send().then((first) => (hasLostTarget(first) ? send() : first));
      asking = reply;
      const answer = await reply;
      plan = answer.plan ?? plan;
      remember(caller, answer);
      watchForms(answer.snapshot);
      if (answer.touched) markTouched(answer.touched.map(answer.snapshot.element).filter(Boolean), tool.name);
      return answer;
    },
  };
  host.activity.push(entry);
  host.activity.splice(0, host.activity.length - MOST_ACTIVITY);
  showActivity();
  self.report('running');
  const result = await (tool.isRead || caller.run ? run(self) : enqueue(self));
  entry.message = result.message;
  self.report(result.status);
  return result;
}

/** @param {Call} self */
function enqueue(self) {
  const text = host.stringify([self.tool.name, self.args]);
  const twin = pending.find((other) => other.text === text);
  // An agent that repeats a call while the person is deciding gets the one answer.
  const result = queue.then(() => (twin?.call.asked && !twin.call.signal?.aborted ? twin.result : run(self)));
  pending.push({ text, call: self, result });
  queue = result.then(() => (pending = pending.filter((other) => other.call !== self)));
  return result;
}

/**
 * @param {Call} self
 * @returns {Promise<Result>}
 */
async function run(self) {
  if (self.signal?.aborted) return failure('declined', 'The call was cancelled. Nothing was done.');
  if (awaitsNextPage(self.tool)) return failure('stale', 'The next page is still loading. Nothing was done. Call again.');
  try {
    const module = moduleOf(self.tool);
    if (module) return await (await import(`./${module}/call.js`)).run(self);
    const away = rowsAway(self.args, prefix);
    if (away.length) await (await import('./page/scrolling.js')).bringBack(away);
    let answer = await self.ask('start');
    if (answer.again) answer = await (await import('./again.js')).startAgain(self, answer);
    return answer.result && !answer.prepared ? answer.result : await (await import('./action.js')).carryOut(self, answer);
  } catch (/** @type {any} */ error) {
    if (error?.isOtherProtocol && canHandOver()) return handOver(self);
    // Only our own errors are plain ones; the browser's may quote the page.
    const reason = /^(Range)?Error$/.test(error?.name) ? error.message : 'The call failed in the page, which may have to be loaded again.';
    return self.acted
      ? failure('unknown', reason + ' The action may have taken effect: check before repeating it.')
      : failure('unavailable', reason + ' Nothing was done.');
  }
}
