// Remembers the values that an agent has set and nobody has approved, and parks the requests that carry them.
import { invoke } from '../host.js';
import { marks } from '../snapshot.js';

// A debounced autosave may outlive its field or its value, but not by much.
const GRACE_PERIOD = 30000;
const MOST_PARKED = 50;

/** @typedef {{control: any, words: string[], name: string, isDeclined?: boolean, goneAt?: number}} Value */

/** @type {Value[]} */
let values = [];
/** @type {{request: Outgoing, carried: Value[]}[]} */
let parked = [];

marks.isAgentSet = (control) => values.some((value) => value.control === control && !value.isDeclined);

/** @type {(text: string) => string[]} */
export const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/**
 * @param {any} control
 * @param {unknown} value
 * @returns {Value}
 */
export function noteValue(control, value) {
  // Editors and encodings change what lies between words, so the longest words stand for a text.
  const words = wordsOf(typeof value === 'string' ? value : control.selectedOptions?.[0]?.value ?? '').sort((a, b) => b.length - a.length).slice(0, 3);
  const isDistinct = typeof value === 'string' && words.join('').length > 5;
  const noted = { control, words, name: isDistinct ? '' : wordsOf(control.name || control.id).join(' ') };
  values.push(noted);
  return noted;
}

export function hasValues() {
  for (const value of values) {
    const isLive = value.control.isConnected && !value.isDeclined;
    value.goneAt = isLive ? undefined : value.goneAt ?? Date.now();
  }
  values = values.filter((value) => !(Date.now() - (value.goneAt ?? Infinity) > GRACE_PERIOD));
  return values.length > 0;
}

/**
 * Returns the values that a request may carry. One that cannot be read may carry any.
 * @param {{url: string, form?: Element}} request
 * @param {string | null} body
 */
export function carriedBy({ url, form }, body) {
  const text = decodedWords(url.replace(/^[^?]*/, '') + ' ' + body);
  return values.filter((value) => body === null || isCarried(value, text, form));
}

/** @type {(sent: string) => string} Returns the words of a query or a body, with a space on each side of each. */
export function decodedWords(sent) {
  const decoded = sent
    .replace(/(%[\da-f]{2})+/gi, (run) => new URLSearchParams('x=' + run).get('x') ?? '')
    .replace(/\\u([\da-f]{4})|\\[nrt]/gi, (_, code) => (code ? String.fromCharCode(parseInt(code, 16)) : ' '));
  return ` ${wordsOf(decoded).join(' ')} `;
}

/** @type {(control: Element) => boolean} */
const isShown = (control) => control.checkVisibility();

/** @type {(carried: Value[]) => boolean} Reports whether a form's own question is still to come. Without one, an autosave is the save. */
export const awaitsForm = (carried) => carried.some(({ control, isDeclined }) => isDeclined || isShown(control) && formOf(control));

/** Returns the fields that hold an unapproved value and are in sight. */
export const shownFields = () => values.filter((value) => !value.isDeclined && value.control.type !== 'search').map((value) => value.control).filter(isShown);

/** @type {(element: any) => any} */
const formOf = (element) => element && (element.form ?? invoke(element, 'closest', 'form') ??
  formOf(element.ownerDocument.defaultView?.frameElement ?? element.getRootNode().host));

/** @type {(value: Value, text: string, form?: Element) => boolean} */
function isCarried({ control, words, name, isDeclined }, text, form) {
  const hasWord = (/** @type {string} */ word) => text.includes(word.length > 3 ? word : ` ${word} `);
  if (words.length > 0 && words.every(hasWord)) return true;
  // A field that was put back may be sent with its old value.
  if (isDeclined) return false;
  if (form && control.form === form) return true;
  return name ? text.includes(` ${name} `) : words.length === 0;
}

/**
 * Keeps a request until its values are approved. A value that was declined never goes.
 * @param {Outgoing} request
 * @param {Value[]} carried
 */
export function park(request, carried) {
  if (carried.some((value) => value.isDeclined)) return request.drop?.();
  parked.push({ request, carried });
  if (parked.length > MOST_PARKED) parked.shift()?.request.drop?.();
}

/** @param {(control: Element) => boolean} isCovered */
export function approve(isCovered) {
  values = values.filter((value) => !isCovered(value.control));
  parked = parked.filter(({ request, carried }) => {
    const isFree = !carried.some((value) => values.includes(value));
    // A navigation that was due long ago would now take the page from under the person.
    if (isFree && !request.leaves) request.send();
    return !isFree;
  });
}

/** @param {Value[]} undone the values that are being put back */
export function decline(undone) {
  for (const value of undone) value.isDeclined = true;
  for (const { request } of parked.splice(0)) request.drop?.();
}

/**
 * A person who uses a form's controls has taken it over, values and all.
 * @param {any} target
 */
export function takeOver(target) {
  const form = formOf(target);
  approve((control) => (formOf(control) ? formOf(control) === form : control.contains(target) || target.matches('button,[role=button]')));
}
