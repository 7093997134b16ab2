// Remembers what the agent has done to the page since the last approval, so that the next question can show it.
// It lives in memory only, and ends with the page.
import { host } from './host.js';

/** @typedef {import('./ui/prompt.js').Prompt} Prompt */
/** @typedef {import('./ui/prompt.js').Value} Value */
/** @typedef {Value & {was: string}} Edit */

const MOST_EDITS = 200;

/** @type {Edit[]} */
let edits = [];
/** @type {WeakMap<Value, string>} What each field held when the present call began. */
const startOfCall = new WeakMap();
/** @type {{call: object, text: string} | undefined} The latest click in a row. */
let click;
/** @type {WeakMap<Element, string>} What each hidden input held before the agent first acted. */
let hiddenBefore = new WeakMap();
/** @type {WeakSet<Element>} The forms that were there then. */
let formsBefore = new WeakSet();

/** @type {(value: Value) => Edit | undefined} A field that is rendered again keeps its label and place, but not its number. */
const editOf = (value) =>
  edits.find((edit) => edit.element === value.element) ??
  edits.find((edit) => edit.label === value.label && edit.place === value.place);

/**
 * Takes note of one step of a call.
 * @param {object} call
 * @param {import('./engine.js').Answer} answer
 * @param {boolean} isFirst the page is as it was before the call
 */
export function noteStep(call, { trail, snapshot, undo }, isFirst) {
  if (isFirst) noteHiddenInputs(snapshot.forms);
  if (trail?.row) click = { call, text: `${trail.button}: ${trail.row}` };
  for (const value of trail?.values ?? []) {
    const edit = editOf(value);
    if (!edit) {
      // A field that appears in the middle of a call may have been set already.
      if (!value.changed) edits = [...edits.slice(-MOST_EDITS), { ...value, was: value.value }];
    } else if (isFirst && edit.value !== value.value) {
      Object.assign(edit, value, { was: value.value }); // somebody else has changed it since
    } else if (undo) {
      edit.value = startOfCall.get(edit) ?? edit.was;
    } else {
      Object.assign(edit, value);
    }
    if (isFirst) startOfCall.set(editOf(value) ?? value, value.value);
  }
}

/** @param {Element[]} forms */
function noteHiddenInputs(forms) {
  for (const form of forms) {
    if (formsBefore.has(form)) continue;
    formsBefore.add(form);
    /** @type {any} */
    const controls = Reflect.get(HTMLFormElement.prototype, 'elements', form);
    for (const control of controls) {
      if (control.type === 'hidden') hiddenBefore.set(control, control.value);
    }
  }
}

/**
 * Adds to a prompt what only the browser knows: old values, earlier edits and the click that opened a dialog.
 * @param {Prompt} prompt
 * @param {object} call
 * @param {import('./snapshot.js').Snapshot['element']} element
 * @returns {Prompt}
 */
export function withTrail(prompt, call, element) {
  const shown = new host.builtins.Set();
  const values = (prompt.values ?? []).map((value) => {
    const edit = edits.find((one) => one.element === value.element) ?? edits.find((one) => value.changed && one.label === value.label);
    shown.add(edit);
    return edit?.value === value.value && edit.was !== value.value ? { ...value, was: edit.was, changed: true } : value;
  });
  const others = edits.filter((edit) => !shown.has(edit) && edit.value !== edit.was);
  const isScripted = prompt.kind === 'control' || prompt.kind === 'request';
  const data = (prompt.data ?? []).map((value) => {
    const input = element(value.element);
    const was = hiddenBefore.get(input);
    const isChanged = input && !value.secret && formsBefore.has(input.form) && (was ?? '') !== input.value;
    return isChanged ? { ...value, was, changed: true } : value;
  });
  const openedBy = prompt.inDialog && click?.call !== call ? click?.text : undefined;
  return { ...prompt, values, data, openedBy, earlier: isScripted ? others : [] };
}

/** What was approved is no longer the agent's to answer for. */
export function clearTrail() {
  edits = [];
  click = undefined;
  hiddenBefore = new WeakMap();
  formsBefore = new WeakSet();
}
