// Drives comboboxes and listboxes.

import { fold } from './dom.js';
import { fire, press, settle, stroke, type, visit } from './gestures.js';
import { readField } from './read.js';

// Long enough for a debounce and a quick request.
const POPUP_DEADLINE_MS = 1200;
const SUGGESTIONS = 5;

/** @param {any} option */
const labelOf = (option) => (option.getAttribute('aria-label') ?? (option.innerText || option.textContent)).replace(/\s+/g, ' ').trim();

/**
 * Resolves with the first truthy result of look, which runs after each change of the page, or at the deadline.
 * @template T
 * @param {Element} element
 * @param {() => T} look
 * @returns {Promise<T>}
 */
function observe(element, look) {
  return new Promise((resolve) => {
    const finish = () => {
      observer.disconnect();
      clearTimeout(timer);
      resolve(look());
    };
    const check = () => look() && finish();
    const observer = new MutationObserver(check);
    const timer = setTimeout(finish, POPUP_DEADLINE_MS);
    for (const root of [element.getRootNode(), element.ownerDocument]) {
      observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    }
    check();
  });
}

/**
 * Returns what lists a widget's options: those of the popup that it names, or else any that appear from now on.
 * @param {Element} widget
 * @returns {() => Element[]}
 */
function optionsOf(widget) {
  const root = /** @type {Document} */ (widget.getRootNode());
  /** @param {ParentNode | null} scope */
  const within = (scope) => [...(scope?.querySelectorAll('[role=option]') ?? [])];
  const shown = () => within(root).filter((option) => option.checkVisibility());
  const unrelated = new Set(shown());
  return () => {
    const ids = (widget.getAttribute('aria-controls') ?? widget.getAttribute('aria-owns'))?.split(/\s+/);
    const own = ids ? ids.flatMap((id) => within(root.getElementById(id))) : within(widget);
    return (ids || own.length ? own : shown().filter((option) => !unrelated.has(option)))
      .filter((option) => option.getAttribute('aria-disabled') !== 'true');
  };
}

/**
 * @param {Element[]} options
 * @param {string} label
 */
function findOption(options, label) {
  const folded = fold(label);
  return options.find((option) => labelOf(option) === label) ?? options.find((option) => fold(labelOf(option)) === folded);
}

/**
 * Names the options that share the most pairs of letters with the label.
 * @param {Element[]} options
 * @param {string} label
 */
function noSuchOption(options, label) {
  const pairs = [...fold(label)].map((letter, at, letters) => letter + (letters[at + 1] ?? ''));
  const nearest = options.map(labelOf)
    .map((text) => ({ text, shared: pairs.filter((pair) => fold(text).includes(pair)).length }))
    .sort((a, b) => b.shared - a.shared).slice(0, SUGGESTIONS).map(({ text }) => `"${text}"`);
  return new Error(nearest.length ? `No such option. The nearest are ${nearest.join(', ')}.` : 'The list showed no options.');
}

/**
 * Types into a combobox and takes the suggestion of that name. Other text stays if the widget lets it.
 * @param {HTMLInputElement} input
 * @param {string} text
 * @param {() => Element[]} options
 */
async function typeAndChoose(input, text, options) {
  /** @type {Element[]} */
  let offered = [];
  /** @type {Element | undefined} */
  let option;
  await visit(input, async () => {
    type(input, text);
    await settle();
    option = text ? await observe(input, () => findOption((offered = options()), text)) : undefined;
    // A suggestion that is a link would leave the page.
    if (option && !option.closest('a[href]') && !option.querySelector('a[href]')) press(option);
    else fire(input, 'change');
  });
  if (!option && readField(input) !== text) throw noSuchOption(offered, text);
}

/**
 * Chooses the option with this label in an ARIA combobox or listbox.
 * @param {any} widget
 * @param {string} label
 * @returns {Promise<void>}
 */
export async function chooseOption(widget, label) {
  const options = optionsOf(widget);
  const input = widget.localName === 'input' ? widget : widget.querySelector('input:not([type=hidden])');
  const isListbox = widget.matches('[role=listbox]');
  if (input && !input.readOnly && !isListbox) return typeAndChoose(input, label, options);
  const isOpen = () => widget.getAttribute('aria-expanded') === 'true';
  await visit(widget, async () => {
    if (!isListbox && !isOpen()) press(widget);
    await settle();
    const option = await observe(widget, () => findOption(options(), label));
    if (!option) {
      const error = noSuchOption(options(), label);
      if (isOpen()) stroke(widget, undefined, 'Escape', 27);
      throw error;
    }
    // In a list that takes several options, a second click would let go of this one.
    if (!(isListbox && option.getAttribute('aria-selected') === 'true')) press(option);
  });
}
