// Reads what a text box has already taken, where that is shown beside it: chips, tags, or a single choice.

import { hintsOf, squeeze } from './dom.js';
import { linesOf, namesOf, removerOf, textOf } from './items.js';

/** @typedef {import('./read.js').Item} Item */

const SEVERAL = /(^|[^a-z])(tags?|chips?|pills?|recipients?)(?![a-z])|tagsinput|tagify|token(field|izer|-?input)|multi-?value|overflow-item/;
const ONE = /single-?value|selection-item/;
const NOT_A_CHIP = 'label,legend,input,textarea,select,button,h1,h2,h3,h4,[role=listbox],[role=combobox],[aria-live],' +
  '[class*=placeholder i],[class*=header i],[class*=suggest i],[class*=dropdown i],[class*=menu i],[class*=hint i],[class*=help i]';
const WRAPPER_LEVELS = 3;

/** @type {(element: Element) => string} */
const wordsOf = (element) => hintsOf(element).replace(/(?<=[a-z])(?=[A-Z])/g, '-').toLowerCase();

/** @type {(element: Element | null | undefined) => boolean} Reports whether the page's code calls an element a chip, or a holder of chips. */
export const hintsAtChips = (element) => !!element && SEVERAL.test(wordsOf(element));

/**
 * Returns the chips that a neighbour of the text box is or holds.
 * @param {Element} neighbour
 * @param {boolean} isBefore
 * @returns {Item[]}
 */
function chipsIn(neighbour, isBefore) {
  const holdsField = neighbour.querySelector('input:not([type=hidden]),select,textarea,label');
  if (neighbour.matches(NOT_A_CHIP) || holdsField || !neighbour.checkVisibility()) return [];
  const isChip = hintsAtChips(neighbour) || ONE.test(wordsOf(neighbour)) || (isBefore && removerOf(neighbour));
  if (!isChip || !linesOf(neighbour).length) return [];
  if (!neighbour.firstElementChild && neighbour.childNodes.length > 1) {
    return [...neighbour.childNodes].map((node) => ({ element: neighbour, text: squeeze(node.textContent) })).filter(({ text }) => text);
  }
  const parts = [...neighbour.children].filter((child) => linesOf(child).length);
  const isHolder = parts.length > 1 && parts.every((part) => part.classList[0] === parts[0].classList[0]);
  return (isHolder ? parts : [neighbour]).map((element) => ({ element, text: textOf(element), aliases: namesOf(element) }));
}

/** @type {(input: Element) => Item[]} */
function chipsBeside(input) {
  let wrapper = input;
  for (let level = 0; level < WRAPPER_LEVELS && wrapper.parentElement; level++) {
    const siblings = [...wrapper.parentElement.children];
    const at = siblings.indexOf(wrapper);
    const chips = siblings.flatMap((sibling, index) => index === at ? [] : chipsIn(sibling, index < at && !wrapper.parentElement?.matches('form')));
    if (chips.length) return chips;
    wrapper = wrapper.parentElement;
    if (wrapper.matches('form') || wrapper.querySelector('label')) break;
  }
  return [];
}

/** @type {(text: string) => string[]} Splits at commas, except those in quotes. */
export const splitList = (text) => (text.match(/("[^"]*"|[^,])+/g) ?? []).map(squeeze).filter(Boolean);

/**
 * Returns what a text box has taken, and whether it has room for more.
 * @param {Element} input
 * @returns {{chips: Item[], isSingle: boolean}}
 */
export function readChips(input) {
  // A box that is sent itself may stand beside tags that are only offered.
  const chips = chipsBeside(input).filter(({ element }) => !input.hasAttribute('name') || removerOf(element));
  const isSingle = chips.length === 1 && ONE.test(wordsOf(chips[0].element)) && !removerOf(chips[0].element);
  return { chips, isSingle };
}
