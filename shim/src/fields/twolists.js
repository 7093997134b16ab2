// Two lists with arrows between them. The second is the field, and holds all of its options, in order.

import { NAMED_CONTROL, hintsOf, squeeze } from './dom.js';
import { fire, press, settle } from './gestures.js';

const BUTTON = 'button,a,img[onclick],[role=button],input:is([type=button],[type=image])';
const MOVES_ALL = /all|>>|<<|[»«⇒⇐⇉⇇]/i;
const FORWARD = /[>→›▶►⇨]|right|add|choose|(?<!un|de)select/i;
const BACK = /[<←‹◀◄⇦]|left|remove|(un|de)select/i;
const LEVELS = 4;

/** @type {(button: any) => string} */
const wordsOn = (button) => [button.value, button.textContent, button.title, button.ariaLabel, button.alt, hintsOf(button)].join(' ');

/** @type {(a: Node, b: Node) => boolean} */
const precedes = (a, b) => !!(a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING);

/** @type {(select: HTMLSelectElement) => string[]} */
const textsIn = (select) => [...select.options].map((option) => squeeze(option.label));

/**
 * @typedef {object} Pair
 * @property {Element} box
 * @property {HTMLSelectElement} available
 * @property {Element} forward
 * @property {Element} back
 */

/** @type {(chosen: HTMLSelectElement) => Pair | undefined} */
function pairOf(chosen) {
  let box = chosen.parentElement;
  for (let level = 0; level < LEVELS && box?.querySelectorAll('select').length === 1; level++) box = box.parentElement;
  const [available, second, third] = box?.querySelectorAll('select') ?? [];
  if (!box || second !== chosen || third || !(available.multiple || available.size > 1)) return;
  const between = [...box.querySelectorAll(BUTTON)].filter((button) => precedes(available, button) && precedes(button, chosen));
  const arrows = between.filter((button) => !MOVES_ALL.test(wordsOn(button).replace(/small/gi, '')));
  const back = arrows.find((button) => BACK.test(wordsOn(button)));
  const forward = arrows.find((button) => button !== back && FORWARD.test(wordsOn(button)));
  if (back && forward) return { box, available, forward, back };
}

/** @type {(from: HTMLSelectElement, texts: string[], arrow: Element) => Promise<void>} */
async function move(from, texts, arrow) {
  for (const text of texts) {
    const at = textsIn(from).indexOf(text);
    if (at < 0) throw new Error(`The list no longer offers "${text}".`);
    from.selectedIndex = at;
    fire(from, 'change');
    await settle();
    press(arrow);
    await settle();
  }
}

/** @type {(select: any) => import('./read.js').Widget | undefined} */
export function twoLists(select) {
  const isList = select.localName === 'select' && (select.multiple || select.size > 1);
  const pair = isList && pairOf(select);
  if (!pair) return;
  const { box, available, forward, back } = pair;
  /** @param {string[]} texts */
  async function choose(texts) {
    // An option arrives at the end, so all from the first that is out of place go back and come again.
    const misplaced = textsIn(select).findIndex((text, at) => text !== texts[at]);
    if (misplaced >= 0) await move(select, textsIn(select).slice(misplaced), back);
    await move(available, texts.filter((text) => !textsIn(select).includes(text)), forward);
  }
  const holdsOtherFields = [...box.querySelectorAll(NAMED_CONTROL)].some((other) => !other.matches('select,[type=hidden],[type=button]'));
  return {
    standIn: holdsOtherFields || box.matches('form') ? null : box,
    read: () => textsIn(select).join(', '),
    list() {
      const taken = textsIn(select);
      const options = [...select.options, ...[...available.options].filter((option) => !taken.includes(squeeze(option.label)))];
      const items = options.map((element) => ({ element, text: squeeze(element.label), chosen: select.contains(element) }));
      return { items, takesSeveral: true, isOrdered: true };
    },
    write: (picks) => choose(picks.map((/** @type {import('./read.js').Pick} */ { text }) => text)),
    remember() {
      const before = textsIn(select);
      return () => choose(before);
    },
  };
}
