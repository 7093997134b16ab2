// The agent's keyboard: the page's handlers see each key first, and the browser's default action follows unless they cancel it.
import { doDefault } from './defaults.js';
import { fire, focusedElement, giveFocus, isFocusable } from './events.js';

/** @type {Stroke} */
export const ENTER = { key: 'Enter', code: 'Enter', keyCode: 13 };

/** @type {['ctrlKey' | 'altKey' | 'shiftKey' | 'metaKey', string, number][]} */
const MODIFIERS = [['ctrlKey', 'Control', 17], ['altKey', 'Alt', 18], ['shiftKey', 'Shift', 16], ['metaKey', 'Meta', 91]];

/** @type {(element: Element, type: string, stroke: Partial<Stroke>) => boolean} */
const sendKey = (element, type, stroke) => fire(element, type, 'KeyboardEvent', { which: stroke.keyCode, ...stroke });

/** @type {(stroke: Stroke) => number} Returns the code of the character that a key types, or 0. */
function charCodeOf({ key, ctrlKey, altKey, metaKey }) {
  if (key === 'Enter') return 13;
  const isCharacter = [...key].length === 1 && !ctrlKey && !altKey && !metaKey;
  return isCharacter ? key.codePointAt(0) ?? 0 : 0;
}

/** @param {any} element */
function enter(element) {
  if (element === focusedElement()) return;
  giveFocus(isFocusable(element) ? element : undefined);
  // Some inputs, such as those for numbers, have no caret that a script can place.
  if (typeof element.selectionStart === 'number') element.setSelectionRange(element.value.length, element.value.length);
}

/**
 * Presses keys in the element for which the gate judged them.
 * @param {any} element
 * @param {Stroke[]} strokes
 * @param {() => void} submit does what Enter does in a field of a form
 */
export async function pressKeys(element, strokes, submit) {
  enter(element);
  let target = element;
  for (const stroke of strokes) {
    const focused = focusedElement();
    const held = MODIFIERS.filter(([flag]) => stroke[flag]).map(([flag, key, keyCode]) => ({ [flag]: true, key, code: key + 'Left', keyCode }));
    for (const modifier of held) sendKey(target, 'keydown', modifier);
    const charCode = charCodeOf(stroke);
    const isUncancelled = sendKey(target, 'keydown', stroke) && (!charCode || sendKey(target, 'keypress', { ...stroke, keyCode: charCode, charCode }));
    if (isUncancelled) doDefault(target, stroke, { isCharacter: charCode > 13, judged: element, submit });
    await Promise.resolve();
    const hasMoved = focusedElement() !== focused;
    if (hasMoved) target = focusedElement();
    sendKey(target, 'keyup', stroke);
    for (const { key, code, keyCode } of held) sendKey(target, 'keyup', { key, code, keyCode });
    // The next field may be one that the agent is not allowed to type in.
    if (hasMoved && !/^(Tab|Arrow)/.test(stroke.key)) return;
  }
}
