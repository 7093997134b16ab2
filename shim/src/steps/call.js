// Makes the calls of a run, one after another. The engine words the run's result with that of the step that ends it.
import { waitForQuiet } from '../again.js';
import { failure, host } from '../host.js';
import { callers } from '../reader.js';
import { noteLeg, noteStep, whenLoaded } from './resume.js';

/**
 * A Run says how far one has come. Each of its `done` is what the engine said of a step.
 * @typedef {{tool: string, args?: object, aim?: object, label?: string}} Step
 * @typedef {{name: string, labels: string[]}} Task
 * @typedef {{done: Result[], remaining: Step[], resumes?: boolean, task?: Task, aim?: object}} Run
 */

const GOES_ON = /^(ok|filled|done)$/;

/**
 * @param {import('../core.js').Call} call Its tool brings its own steps if it is a recording that is being tried.
 * @returns {Promise<Result>}
 */
export async function run(call) {
  if (call.caller.run) return failure('invalid', 'A step cannot have steps of its own.');
  const { progress } = call.caller;
  call.caller.progress = undefined;
  if (progress) return resume(call, progress);
  /** @type {{result?: Result, steps?: Step[]}} */
  const start = 'steps' in call.tool ? /** @type {any} */ (call.tool) : await call.ask('start');
  const steps = start.steps ?? [];
  const task = steps[0]?.label ? { name: call.tool.name, labels: steps.map((step) => step.label ?? '') } : undefined;
  return start.result ?? runLeg(call, { done: [], remaining: steps, task });
}

/** @type {(call: import('../core.js').Call, progress: Run) => Promise<Result>} */
async function resume(call, progress) {
  // An MCP client's job has waited already.
  if (!call.caller.isRemote) await whenLoaded().then(() => waitForQuiet());
  return runLeg(call, { ...progress, resumes: true });
}

/** @type {(call: import('../core.js').Call, from: Run) => Promise<Result>} Runs as many steps as this page can. */
async function runLeg(call, from) {
  // Back may bring this page to life again, and its run must not go on then.
  const leaving = new AbortController();
  const leave = () => leaving.abort();
  addEventListener('pagehide', leave);
  const result = await follow(call, from, call.signal ? [call.signal, leaving.signal] : [leaving.signal]);
  removeEventListener('pagehide', leave);
  if (from.task && !leaving.signal.aborted) noteLeg(call, result);
  return result;
}

/** @type {(call: import('../core.js').Call, from: Run, signals: AbortSignal[]) => Promise<Result>} */
async function follow(call, { done, remaining, resumes, task }, signals) {
  for (;;) {
    /** @type {Step} */
    const step = resumes ? { tool: 'get_page_context' } : remaining[0];
    if (!resumes) remaining = remaining.slice(1);
    if (task) noteStep(task, done, remaining.length);
    const result = await callStep(call, step, { done, remaining, resumes, task, aim: step.aim }, signals);
    if (resumes && (result.steps || GOES_ON.test(result.status))) done = done.slice(0, -1);
    if (result.status === 'navigating' && !call.signal?.aborted) {
      const progress = { done: /** @type {Result[]} */ (result.steps), remaining, task };
      call.caller.progress = progress;
    }
    if (result.steps) return result;
    if (!GOES_ON.test(result.status) || !remaining.length) return stopped(step, result, done);
    done = [...done, result];
    resumes = false;
  }
}

/** @type {(call: import('../core.js').Call, step: Step, run: Run, signals: AbortSignal[]) => Promise<Result>} */
function callStep(call, { tool, args = {} }, run, signals) {
  const signal = AbortSignal.any(signals);
  callers.set(signal, { isRemote: call.caller.isRemote, run, parent: call });
  if (!run.task) return host.executeTool(tool, args ?? {}, { signal });
  // A task may call tools that a strict policy or a journey keeps from agents.
  return host.execute(host.builtinTools.find(({ name }) => name === tool) ?? { name: tool, description: '' }, args, { signal });
}

/** @type {(step: Step, result: Result, done: Result[]) => Result} Words the end of a step that never reached the engine. */
function stopped(step, result, done) {
  const earlier = done.map(({ tool, status, sent }) => ({ tool, status, sent }));
  const steps = [...earlier, { tool: step.tool.slice(0, 64), status: result.status }];
  const warning = done.some(({ sent }) => sent) ? ' An earlier step was sent: see steps.' : '';
  return { ...result, message: `Stopped at ${step.label ?? 'step ' + steps.length}. ${result.message ?? ''}${warning}`, steps };
}
