// Reads the entries of a list, a menu or a row of chips, whether or not they have ARIA roles.

import { host } from '../host.js';
import { fold, squeeze } from './dom.js';

const NO_WORDS = 'svg,style,script,legend,input,[aria-hidden=true],[class*=material-icons],[class*=material-symbols],[class*=avatar i]';
const REMOVE_HINT = /remove|delete|close|dismiss|clear|cancel|^[×✕✖⨯x]$/i;
const PART_OF_WORD = /^(b|strong|mark|em|i|u)$/;
const DISABLED = '[aria-disabled=true],[disabled],[data-disabled],.disabled,[class*=divider],[class*=separator],[class*=header],[role=separator]';

/** @type {(element: Element) => boolean} */
const isRemover = (element) => [element.getAttribute('class'), element.ariaLabel, element.getAttribute('title')]
  .some((hint) => REMOVE_HINT.test(hint ?? '')) || /^[×✕✖⨯]$/.test(squeeze(element.textContent));

/** @type {(chip: Element) => Element | undefined} Returns the button with which a chip is taken away. */
export const removerOf = (chip) => [...chip.querySelectorAll('*')].find(isRemover);

/**
 * Returns the runs of words in an entry, such as a name and then its description, without icons and buttons.
 * @param {Element} entry
 */
export function linesOf(entry) {
  /** @type {(node: any) => string} */
  const read = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data.replace(/\n/g, ' ');
    if (node.nodeType !== Node.ELEMENT_NODE || node.matches(NO_WORDS)) return '';
    if (node.matches('a,button,[role=button]') && isRemover(node)) return '';
    const inside = [...node.childNodes].map(read).join('');
    return PART_OF_WORD.test(node.localName) ? inside : `\n${inside}\n`;
  };
  const lines = [...entry.childNodes].map(read).join('').split('\n').map((line) => squeeze(line.replace(/[▼▾▿⌄▲▴✓✔×]/g, '')));
  return lines.filter((line) => /[\p{L}\p{N}]/u.test(line));
}

/** @type {(entry: Element) => string} All of an entry's words. */
export const textOf = (entry) => linesOf(entry).join(' ') || squeeze(entry.ariaLabel ?? entry.getAttribute('title') ?? entry.textContent);

/**
 * Names each option by its first line if that tells them all apart, and else by all its words.
 * @param {Element[]} options
 */
export function labelsOf(options) {
  const first = options.map((option) => option.ariaLabel ?? linesOf(option)[0] ?? textOf(option));
  return new host.builtins.Set(first).size === first.length ? first : options.map(textOf);
}

/** @type {(entry: Element) => string[]} "Ada <ada@example.org>" goes by all its words, by its name and by its address. */
export const namesOf = (entry) => [textOf(entry), ...linesOf(entry).flatMap((line) => [line, ...line.split(/[<>()]/)])].filter((name) => squash(name));

/** @type {(text: string) => string} */
export const squash = (text) => fold(text).replace(/[ ,;"]/g, '');

/**
 * Returns the one option that a label means. Part of a word or of a name is not enough.
 * @param {Element[]} options
 * @param {string} label
 */
export function findOption(options, label) {
  const wanted = squash(label);
  const labels = labelsOf(options);
  /** @type {((option: Element, at: number) => boolean)[]} */
  const tests = [
    (option, at) => labels[at] === label,
    (option) => squash(textOf(option)) === wanted,
    (option) => namesOf(option).some((name) => squash(name) === wanted),
  ];
  for (const test of tests) {
    const found = options.filter(test);
    if (found.length) return new host.builtins.Set(found.map(textOf)).size === 1 ? found[0] : undefined;
  }
}

/** @type {(element: any) => Element[]} The ARIA options in an element, those of its slots included. */
export function ariaOptionsIn(element) {
  const slotted = [...element.querySelectorAll('slot')].flatMap((slot) => slot.assignedElements({ flatten: true }));
  return [element, ...slotted].flatMap((part) => part.matches('[role=option]') ? [part] : [...part.querySelectorAll('[role=option]')]);
}

/** @type {(menu: Element) => Element[]} Without any marks, the entries are the children of whatever has the most. */
function plainEntries(menu) {
  const lists = [menu, ...menu.querySelectorAll(':scope>*,:scope>*>*')];
  const alike = lists.map((list) => [...list.children].filter((child) => child.localName === list.lastElementChild?.localName));
  return alike.reduce((most, entries) => entries.length > most.length ? entries : most);
}

/**
 * Returns the entries of a menu that can be chosen.
 * @param {Element} menu
 * @returns {Element[]}
 */
export function entriesIn(menu) {
  let entries = ariaOptionsIn(menu);
  for (const selector of ['[data-value]', '[role^=menuitem],li:not(:has(li)),.item']) {
    if (!entries.length) entries = [...menu.querySelectorAll(selector)];
  }
  if (!entries.length) entries = plainEntries(menu);
  return entries.filter((entry) => !entry.matches(DISABLED) && textOf(entry));
}
