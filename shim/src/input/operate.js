// Carries out an act with the pointer or the keyboard.
import { watching } from '../guard/attribution.js';
import { isBackgroundRead, later } from '../guard/hooks.js';
import { keepLinksInThisTab } from '../guard/windows.js';
import { numberOf } from '../snapshot.js';
import { aim } from './aim.js';
import { drag, handleOf } from './drag.js';
import { ancestry } from './events.js';
import { showHover } from './hover.js';
import { ENTER, pressKeys } from './keyboard.js';
import { click, doubleClick, moveAway, moveTo, rightClick } from './pointer.js';
import { sweep } from './selection.js';

/** @typedef {import('../snapshot.js').Snapshot['element']} Lookup */

/** A backdrop that is fading, or a tooltip, is gone within this many milliseconds. */
const COVER_PATIENCE = 1000;
const COVER_POLL = 50;

/** @type {(act: Act, element: Lookup) => ReturnType<typeof aim>} */
function aimAt({ element: number, gesture }, element) {
  const target = gesture?.how === 'drag' ? handleOf(element(number)) : element(number);
  return aim(target, gesture?.avoid?.map(element));
}

/**
 * Brings a gesture's target into view, and reports whether the pointer can reach it. If not, the outcome says what covers it.
 * @type {(act: Act, element: Lookup, outcome: Outcome) => Promise<boolean>}
 */
export async function isWithinReach(act, element, outcome) {
  if (!act.gesture) return true;
  let { cover } = aimAt(act, element);
  if (cover) moveAway();
  for (let waited = 0; cover && waited < COVER_PATIENCE; waited += COVER_POLL) {
    await later(COVER_POLL);
    cover = aimAt(act, element).cover;
  }
  outcome.cover = cover && numberOf(cover);
  return !cover;
}

/**
 * After a drag, returns what tells whether it moved nothing.
 * @type {(act: Act, element: Lookup, outcome: Outcome, catchUp: import('./drag.js').CatchUp) => Promise<(() => boolean) | void>}
 */
export async function operate(act, element, outcome, catchUp) {
  const restore = keepLinksInThisTab(element(act.element).ownerDocument.defaultView);
  outcome.submits = false;
  try {
    return await useDevice(act, element, outcome, catchUp);
  } finally {
    restore();
  }
}

/** @type {typeof operate} */
async function useDevice(act, element, outcome, catchUp) {
  const target = element(act.element);
  if (act.keys) return pressKeys(target, act.keys, () => (outcome.submits = true));
  if (act.how === 'click') return usePointer(act, element, outcome, catchUp);
  const submit = () => HTMLFormElement.prototype.requestSubmit.call(target.localName === 'form' ? target : target.form);
  return target.localName === 'form' ? submit() : pressKeys(target, [ENTER], submit);
}

function hasSentSomething() {
  const capture = watching();
  return !!capture && (capture.held.some((request) => !isBackgroundRead(request)) || capture.outcome.statuses.length > 0);
}

/** @type {typeof operate} */
async function usePointer(act, element, outcome, catchUp) {
  const { gesture } = act;
  const { spot, cover } = aimAt(act, element);
  const target = element(act.element);
  // A form's tool has no gesture: a list of suggestions that its own fill left open must not stop it.
  if (cover && gesture) return void (outcome.cover = numberOf(cover));
  switch (gesture?.how) {
    case 'double':
      return doubleClick(spot, () => !!act.prompt || hasSentSomething());
    case 'right':
      return rightClick(spot);
    case 'hover':
      moveTo(spot);
      return showHover(ancestry(spot.element));
    case 'drag':
      return drag(target, spot, gesture.by ?? element(gesture.onto), catchUp);
    case 'select':
      return sweep(target, spot, gesture.words);
    case 'ctrl':
      return click(spot, navigator.platform.startsWith('Mac') ? { metaKey: true } : { ctrlKey: true });
    default:
      return click(spot, { shiftKey: gesture?.how === 'shift' });
  }
}
