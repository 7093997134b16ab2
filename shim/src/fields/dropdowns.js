// Tells a home-made dropdown, which holds a value, from a menu of links or commands.

import { host, invoke } from '../host.js';
import { carrierOf, fold, hintsOf, within } from './dom.js';
import { entriesIn, labelsOf, linesOf, namesOf, textOf } from './items.js';

/** @typedef {import('./pickers.js').Picker} Picker */

const HINTED = ['dropdown', 'select', 'combo', 'picker'].map((word) => `[class*=${word} i]`).join() + ',[role=combobox],[role=menu]';
const CHOSEN = '[aria-selected=true],[aria-checked=true],.selected,.checked,.is-selected,.active';
const PROMPT = /^(-|…|(please )?(select|choose|pick)\b|none$|any$|all\b)/i;
const PLEA = /^(-|…|(please )?(select|choose|pick)\b)/i;
const DROPDOWN_CLASS = /(^|[\s_-])(select|dropdown|combo(box)?)(\s|$|[_-](?!none|all|text|auto|item|option|menu))/i;
const OTHER_CONTROL = 'a[href],select,textarea,input:not([type=hidden]),[role=combobox],[role=listbox],[role^=menu],[aria-haspopup=menu]';
const MOST_PARTS = 12;

/** @type {(entry: Element) => boolean} */
const leadsAway = (entry) => !!within(entry, 'a[href]:not([href="#"],[href^="javascript:"]),[data-url],[data-href]');

/** @type {(part: Element) => boolean} A menu is either closed, or lies over the page. */
const isPopup = (part) => !part.checkVisibility({ visibilityProperty: true }) || /absolute|fixed/.test(getComputedStyle(part).position);

/** @type {(root: Element) => boolean} */
const hasLabel = (root) => !!root.querySelector(':scope>label') || !!root.previousElementSibling?.matches('label,[class*=label i]');

/** @type {(root: Element, carrier: any) => boolean} */
function takesSeveral(root, carrier) {
  const attributes = [root, root.parentElement].flatMap((part) => [...part?.attributes ?? []]);
  const saysSo = attributes.some(({ name, value }) => value !== 'false' && /multi(ple|-?select)/i.test(`${name} ${value}`));
  return saysSo || !!root.querySelector('[aria-multiselectable=true]') || /\[\]$/.test(carrier?.name ?? '');
}

/**
 * What would be sent counts first, then what the closed dropdown shows, then the marks on its entries.
 * @param {Element[]} options
 * @param {Element} trigger
 * @param {any} carrier
 */
function chosenAmong(options, trigger, carrier) {
  if (carrier && options.some((option) => option.hasAttribute('data-value'))) {
    const sent = [carrier.value, ...carrier.value.split(',')];
    return options.filter((option) => sent.includes(option.getAttribute('data-value')));
  }
  const shown = [textOf(trigger), ...linesOf(trigger), ...textOf(trigger).split(/[,:] /)].map(fold);
  const labels = labelsOf(options);
  const named = options.filter((option, at) => [labels[at], textOf(option)].some((text) => shown.includes(fold(text))));
  if (named.length) return named;
  const byValue = options.filter((option) => shown.includes(fold(option.getAttribute('data-value'))));
  return byValue.length ? byValue : options.filter((option) => option.matches(CHOSEN));
}

/**
 * Describes an element that holds a closed list and what opens it, if choosing from the list sets a value.
 * @param {Element} root
 * @returns {Picker | undefined}
 */
export function dropdownOf(root) {
  if (root.childElementCount < 2 || root.childElementCount > MOST_PARTS || root.matches('form,body,nav')) return;
  const parts = [...root.children].filter((part) => !part.matches('label,input,script,style,svg,i'));
  const menu = parts.findLast((part) => part.firstElementChild && part.textContent?.trim() && isPopup(part));
  const trigger = parts.slice(0, menu ? parts.indexOf(menu) : 0).find((part) => !isPopup(part));
  // Native controls in a menu are fields by themselves.
  if (!menu || !trigger || root.querySelector('select,textarea,form,[type=checkbox],[type=radio]')) return;
  if (trigger.querySelector('input:not([type=hidden])')) return;
  const hasValues = !!menu.querySelector('[data-value],[role=option]');
  if (!hasValues && leadsAway(menu)) return;
  const options = entriesIn(menu);
  const carrier = carrierOf(root);
  const isSent = !!carrier && hasValues;
  const isDeclared = root.matches('[role=combobox]') && hasValues;
  const hasEvidence = () => hasValues && (hasLabel(root) || PROMPT.test(textOf(trigger)) || options.some((option) => option.matches(CHOSEN)));
  const showsChoice = () => labelsOf(options).some((label) => fold(label) === fold(textOf(trigger)));
  const isPlainList = options.length > 1 && !root.matches('[role=menu]') && !options.some(leadsAway);
  if (!isSent && !isDeclared && !(isPlainList && (showsChoice() || hasEvidence()))) return;
  // A wrapper around a real combobox adds nothing to it.
  if (trigger.matches('[role=combobox],:has([role=combobox])')) return;
  const isCaption = isSent && !showsChoice() && !PROMPT.test(textOf(trigger));
  return {
    control: root, trigger, menu, carrier,
    caption: root.querySelector(':scope>label') ?? (isCaption ? trigger : undefined),
    takesSeveral: takesSeveral(root, carrier),
    isOpenEnded: !!root.querySelector('input:not([type=hidden])') || /search/.test(hintsOf(root)),
    options: () => entriesIn(menu),
    chosen() {
      const all = entriesIn(menu);
      const labels = labelsOf(all);
      return chosenAmong(all, trigger, carrier).map((element) => ({ element, text: labels[all.indexOf(element)], aliases: namesOf(element) }));
    },
  };
}

/**
 * Describes a dropdown whose list exists only while it is open. Its class and its label are all that tell of it.
 * @param {Element} root
 * @returns {Picker | undefined}
 */
export function closedDropdownOf(root) {
  if (!DROPDOWN_CLASS.test(root.getAttribute('class') ?? '') || root.querySelectorAll('*').length > MOST_PARTS) return;
  if (root.matches(OTHER_CONTROL + ',label') || root.querySelector(OTHER_CONTROL) || root.closest('a[href],[role=combobox]')) return;
  const parts = [...root.children].filter((part) => !part.matches('label,input') && linesOf(part).length);
  const face = () => parts.length ? [...root.children].find((part) => !part.matches('label,input') && linesOf(part).length) ?? root : root;
  const looksClickable = face().matches('button') || getComputedStyle(face()).cursor === 'pointer';
  const hasOwnMenu = [root.nextElementSibling, parts[1]].some((other) => other?.firstElementChild && isPopup(other));
  if (!looksClickable || hasOwnMenu || parts.length > 1 || !linesOf(root).length) return;
  const carrier = carrierOf(root);
  if (!carrier && !hasLabel(root) && !PROMPT.test(textOf(face()))) return;
  return {
    control: root, trigger: face(), carrier, caption: root.querySelector(':scope>label') ?? undefined,
    takesSeveral: false, isOpenEnded: true, options: () => [],
    chosen: () => [{ element: root, text: textOf(face()), aliases: namesOf(face()) }].filter(({ text }) => !PLEA.test(text)),
  };
}

/** @type {(element: Element | null) => Element | null} A form's fields can hide its properties. */
const outerOf = (element) => element && Reflect.get(Node.prototype, 'parentElement', element);

/**
 * Finds the home-made dropdowns of a document or shadow root. Nothing else would take them for controls.
 * @param {ParentNode} scope
 * @returns {Element[]}
 */
export function dropdownsIn(scope) {
  const candidates = new host.builtins.Set(scope.querySelectorAll(HINTED));
  // Going up from the entries spares a large page a :has() test of every element.
  const holders = [...scope.querySelectorAll('[data-value]')].map(outerOf);
  for (const list of [...scope.querySelectorAll('*+ul'), ...holders, ...holders.map(outerOf)]) {
    const root = list && invoke(list, 'matches', '*+*') && outerOf(list);
    if (root) candidates.add(root);
  }
  // A form's fields can hide its methods.
  const found = [...candidates].filter((root) => !Element.prototype.matches.call(root, 'form') && (dropdownOf(root) ?? closedDropdownOf(root)));
  return [...found, ...scope.querySelectorAll('button[aria-haspopup=listbox]')];
}
