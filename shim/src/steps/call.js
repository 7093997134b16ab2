// Makes the calls of a run, one after another. The engine words the run's result with that of the step that ends it.
import { failure, host } from '../host.js';
import { callers } from '../reader.js';

/** @typedef {import('../reader.js').Run} Run */

const GOES_ON = /^(ok|filled|done)$/;

/**
 * @param {import('../core.js').Call} call
 * @returns {Promise<Result>}
 */
export async function run(call) {
  if (call.caller.run) return failure('invalid', 'A step cannot have steps of its own.');
  const { progress } = call.caller;
  call.caller.progress = undefined;
  if (progress) return follow(call, { ...progress, resumes: true });
  const { result, steps = [] } = await call.ask('start');
  return result ?? follow(call, { done: [], remaining: steps });
}

/** @type {(call: import('../core.js').Call, from: Run) => Promise<Result>} */
async function follow(call, { done, remaining, resumes }) {
  for (;;) {
    const step = resumes ? { tool: 'get_page_context' } : remaining[0];
    if (!resumes) remaining = remaining.slice(1);
    const result = await callStep(call, step, { done, remaining, resumes });
    if (resumes && (result.steps || GOES_ON.test(result.status))) done = done.slice(0, -1);
    if (result.status === 'navigating' && !call.signal?.aborted) call.caller.progress = { done: /** @type {Result[]} */ (result.steps), remaining };
    if (result.steps) return result;
    if (!GOES_ON.test(result.status) || !remaining.length) return stopped(step.tool, result, done);
    done = [...done, result];
    resumes = false;
  }
}

/** @type {(call: import('../core.js').Call, step: Run['remaining'][0], run: Run) => Promise<Result>} */
function callStep(call, { tool, args }, run) {
  const signal = AbortSignal.any(call.signal ? [call.signal] : []);
  callers.set(signal, { isRemote: call.caller.isRemote, run, parent: call });
  return host.executeTool(tool, args ?? {}, { signal });
}

/** @type {(tool: string, result: Result, done: Result[]) => Result} Words the end of a step that never reached the engine. */
function stopped(tool, result, done) {
  const earlier = done.map(({ tool, status, sent }) => ({ tool, status, sent }));
  const steps = [...earlier, { tool: tool.slice(0, 64), status: result.status }];
  return { ...result, message: `Stopped at step ${steps.length}. ${result.message ?? ''}`, steps };
}
