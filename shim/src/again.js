// Gives the engine what it needs before a call can start: the tab's memory, a list's other rows, or a page that has finished loading.
import { describeMemory } from './history.js';
import { marks } from './snapshot.js';

// All in milliseconds.
const QUIET = 80;
const LONGEST_QUIET_WAIT = 1000;
const LONGEST_SILENCE = 1500;
// Once the step before has brought up what the words nearly name, the exact ones are not expected.
const SILENCE_AFTER_ANSWER = 150;
const LONGEST_WAIT = 5000;
// A task's step names a control that is known to come, where an agent's words may be a guess.
const TASK_PATIENCE = 3;

/**
 * Resolves once the page has stopped changing, and reports whether it changed.
 * @param {number} patience how long to wait for a first change
 * @returns {Promise<boolean>}
 */
export function waitForQuiet(patience = QUIET) {
  return new Promise((resolve) => {
    let firstChange = 0;
    let timer = setTimeout(end, patience);
    const observer = new MutationObserver(() => {
      firstChange ||= Date.now();
      if (Date.now() - firstChange > LONGEST_QUIET_WAIT) return;
      clearTimeout(timer);
      timer = setTimeout(end, QUIET);
    });
    function end() {
      observer.disconnect();
      resolve(firstChange > 0);
    }
    observer.observe(document.body ?? document, { subtree: true, childList: true, characterData: true, attributes: true });
  });
}

/**
 * @param {import('./core.js').Call} call
 * @param {import('./engine.js').Answer} answer
 */
export async function startAgain(call, answer) {
  const patience = call.caller.run?.task ? TASK_PATIENCE : 1;
  const deadline = Date.now() + patience * LONGEST_WAIT;
  let masked, scrolled = false;
  while (answer.again) {
    if (answer.again === 'memory') {
      masked = describeMemory;
    } else if (answer.scroll) {
      const { gather } = await import('./page/scrolling.js');
      await gather(answer.scroll.lists.map(answer.snapshot.element), answer.scroll.until ?? [], !!call.args.cursor, call.signal);
      scrolled = true;
    } else {
      const near = answer.snapshot.element(answer.near);
      const silence = near && marks.isFinalAnswer(near, answer.snapshot) ? SILENCE_AFTER_ANSWER : patience * LONGEST_SILENCE;
      call.mayWait = await waitForQuiet(silence) && Date.now() < deadline;
    }
    if (call.signal?.aborted) throw new Error('The call was cancelled.');
    answer = await call.ask('start', { masked, scrolled });
  }
  return answer;
}
