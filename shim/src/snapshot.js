// Describes the live page for the engine, in the format of synth/page/snapshot.go.
import { dropdownsIn } from './fields/dropdowns.js';
import { readField, standInOf, widgetOf } from './fields/read.js';
import { maskWidgetState, widgetState } from './fields/state.js';
import { isOn, switchesIn } from './fields/switches.js';
import { host, session } from './host.js';
import {
  AGENT_SET, CHANGED, CHECKED, OFFSCREEN, EDITABLE, HAS_HANDLER, HIGHLIGHTED, LISTENS, PREFILLED, DISPLAY_NONE, isTiny, lookOf, pageLook,
} from './looks.js';
import { drawnAttributes, highlightedAmong, isWordless, isWorthTelling } from './page/drawing.js';
import { findSplitRows, indexedRows } from './page/grids.js';
import { listAt, listAttributes, renumber } from './page/lists.js';
import { coverOf, dialogOn } from './page/modal.js';
import { delegatedBy, flagsIn, scopeOf } from './page/scope.js';
import { reindex } from './page/tree.js';
import { isWithheld, maskerOf, wasPassword } from './secrets.js';

const SKIPPED = /^(script|style|template|noscript|noframes|webmcpd-.*)$/;
const CONTROL = /^(input|select|textarea|button)$/;
const ARIA_VALUE = /^(textbox|searchbox|combobox|listbox|slider|spinbutton)$/;
// A password such as "password" or "admin" must not change how the page is understood.
const STRUCTURAL = /^(type|role|method|name|id|for|class|autocomplete)$/;
const STYLING = /^(class|style|hidden|color|type|open|aria-(hidden|expanded|selected)|data-state)$/;
const FORMS = 'form,[role=form],[role=search],label,legend,[form],h1,h2,h3,h4,h5,table:has(>form,>*>form,>*>tr>form),' +
  'button,:is(dialog,[role$=dialog]):has(input,select,textarea)';
const TITLE = '[class*=title i],[class*=header i]';
const FIELD = ':is(input:not([type=hidden]),select,textarea)';
// A toolbar or a row of tabs may stand between a panel's title and its fields.
const TITLE_BAR = `:is(${TITLE},:has(${TITLE})):has(+${FIELD},+* ${FIELD},+*+* ${FIELD})`;
const LARGEST_TITLE_BAR = 30;
// Past this many elements, those of one class in one place are taken to look alike.
const EXACT_LOOKS = 4000;
const MOST_ELEMENTS = 500000;
const MOST_ICONS = 600;

/** @type {WeakMap<Element, number>} */
const numbers = new WeakMap();
let count = 0;
/** Starts every ref of this document, once there is one. */
export let prefix = '';

/** @type {(element: Element) => number} An element keeps its number, and no other ever gets it. */
export const numberOf = (element) => numbers.get(element) ?? (numbers.set(element, ++count), count);

/** What the modules that act want marked in snapshots. */
export const marks = {
  /** @type {(element: Element) => boolean} */
  isAgentSet: () => false,
  /** @type {{count: number, hidden: WeakSet<Element>, edited: WeakSet<Node>} | undefined} The page before the action. */
  before: undefined,
  /** @type {(element: Element, now: Snapshot) => boolean} Reports what the latest action has brought onto the page, with no more to come. */
  isFinalAnswer: () => false,
};

/** Each document of a tab has its own letters, so that a ref from another page is never taken for one here. */
function refPrefix() {
  const serial = (session('page') ?? Math.floor(Math.random() * 17576)) + 1;
  session('page', serial);
  return String.fromCharCode(...[676, 26, 1].map((place) => 97 + (Math.floor(serial / place) % 26)));
}

/** @type {(name: string) => (this: Node) => any} A form's fields can hide even these. */
const getter = (name) => /** @type {any} */ (Object.getOwnPropertyDescriptor(Node.prototype, name)).get;
const firstChild = getter('firstChild'), nextSibling = getter('nextSibling');
/** @type {(element: Element) => string} */
const tagOf = ({ localName }) => (typeof localName === 'string' ? localName : 'form');
const { getAttributeNames, getAttribute, matches, querySelector, checkVisibility } = Element.prototype;
/** @type {(element: Element) => boolean} A tool keeps its first name, so the first list needs the title that names a panel. */
const isTitleBar = (element) => matches.call(element, TITLE_BAR) && element.getElementsByTagName('*').length <= LARGEST_TITLE_BAR;

/** @typedef {{prefix: string, tree: number[], strings: string[], states: Record<number, any>} & Record<string, any>} Page */
/** @typedef {Element | import('./page/lists.js').KeptRow} ListedRow */

/**
 * @typedef {object} Snapshot
 * @property {Page} page what the engine is sent
 * @property {Map<Element, [number, number]>} rowSpans where the rows of virtual lists are in the tree
 * @property {(number: number | undefined) => any} element
 * @property {(number: number | undefined, twin: any) => void} replace has a number stand for the element that took its place
 * @property {Document[]} documents
 * @property {Element[]} forms
 * @property {Element[]} dialogs
 * @property {WeakSet<Element>} hidden
 * @property {number} count
 * @property {(text: string) => string} mask
 */

/**
 * @param {'whole' | 'forms' | 'address'} extent "forms" has forms, their labels, titles and ancestors, and no values.
 * @param {boolean} [isScrolled] lists have the rows that were seen by scrolling through them
 * @returns {Snapshot}
 */
export function takeSnapshot(extent, isScrolled) {
  /** @type {number[]} */
  const tree = [];
  /** @type {string[]} */
  const strings = [], secrets = [];
  /** @type {Map<string, number>[]} Text that is masked, and text that is not. */
  const interned = [new host.builtins.Map(), new host.builtins.Map()];
  /** @type {Record<number, any>} */
  const states = {};
  /** @type {Element[]} */
  const elements = [];
  /** @type {Element[]} */
  const forms = [];
  /** @type {Element[]} */
  const dialogs = [];
  /** @type {Document[]} */
  const documents = [];
  const hidden = new WeakSet();
  /** @type {Map<Element, string>} Home-made dropdowns and switches, with the roles that the engine is told. */
  const roles = new host.builtins.Map();
  const { before } = marks;
  /** @type {Map<Element, Element[]>} */
  const splitRows = new host.builtins.Map();
  /** @type {Snapshot['rowSpans']} */
  const rowSpans = new host.builtins.Map();
  /** @type {import('./page/scope.js').Scope} That of the element whose children are being added. */
  let scope = {};
  /** @type {Element | undefined} */
  let modal;
  let seen = 0, icons = 0;

  /** @type {(text: string, isStructure: boolean) => number} */
  function intern(text, isStructure) {
    const table = interned[+isStructure];
    let index = table.get(text);
    if (index === undefined) table.set(text, (index = strings.push(text) - 1));
    return index;
  }

  /** @type {(counted: number, name: string, value: string) => void} `counted` is the place of the element's attribute count. */
  function addAttribute(counted, name, value) {
    const isTooLong = value.length > 4096 && (value.length > 65536 || !/^(href|(form)?action)$/.test(name));
    tree[counted]++;
    tree.push(intern(name, true), intern(isTooLong ? '' : value, STRUCTURAL.test(name)));
  }

  /** @type {(element: any, widget: ReturnType<typeof widgetOf>, isHidden: boolean) => any} */
  function stateOf(element, widget, isHidden) {
    const standIn = (isHidden || element.readOnly || element.localName !== 'input' || element.role === 'combobox') && standInOf(element, widget);
    const value = /^(select|button)$/.test(element.localName) && !widget?.read ? element.value : readField(element, widget);
    const withheld = isWithheld(element);
    if (withheld && element.localName !== 'select') secrets.push(value);
    return {
      form: element.form ? numberOf(element.form) : 0,
      standIn: standIn ? numberOf(standIn) : 0,
      ...widgetState(element, widget, numberOf, extent === 'whole' && !withheld),
      ...(withheld && { withheld, wasPassword: wasPassword(element) }),
      ...(extent === 'whole' && {
        ...(withheld ? { filled: !!value } : { value: element.type === 'hidden' ? value.slice(0, 4096) : value }),
        // The browser's message may quote the value.
        invalid: (element.willValidate && !withheld && element.validationMessage) || undefined,
      }),
    };
  }

  /** @type {(element: any, outer: import('./looks.js').Look, isWanted: boolean, withheld?: boolean) => string | undefined} Returns its background, if it is shown. */
  function addElement(element, outer, isWanted, withheld) {
    const tag = tagOf(element);
    if (SKIPPED.test(tag) || splitRows.get(element)?.length === 0) return;
    if (!isWanted) {
      isWanted = tag !== 'body' && (matches.call(element, FORMS) || isTitleBar(element));
      const leadsToForm = /^(html|i?frame|frameset|body|slot|link)$|-/.test(tag) || element.shadowRoot ||
        querySelector.call(element, FORMS + ',input,select,textarea,button,iframe,:not(:defined)') || [...element.getElementsByTagName('*')].some((inner) => inner.shadowRoot);
      isWanted ||= !!element.form;
      if (!isWanted && !leadsToForm && !matches.call(element, '[aria-controls],[href^="#"]')) return;
    }
    if (++seen > MOST_ELEMENTS) throw new RangeError('The page has more than 500,000 elements.');
    const names = getAttributeNames.call(element), values = [];
    const isControl = CONTROL.test(tag), givenRole = roles.get(element);
    if (givenRole && !names.includes('role')) names.push('role');
    let look = outer, flags = 0, kind = tag, role = '';
    for (const name of names) {
      const value = givenRole && name === 'role' ? givenRole : getAttribute.call(element, name) ?? '';
      values.push(value);
      if (name === 'role') role = value;
      if (seen > EXACT_LOOKS && STYLING.test(name)) kind += name + value;
    }
    if (tag === 'option' || tag === 'optgroup') {
      if (element.selected && !withheld && extent === 'whole') flags = CHECKED;
    } else if (tag !== 'input' || element.type !== 'hidden') {
      // A rule may hide one of a kind by its id or place.
      if (seen > EXACT_LOOKS && !checkVisibility.call(element)) kind += ' hidden';
      look = seen > EXACT_LOOKS ? (outer.children[kind] ??= lookOf(element, outer)) : lookOf(element, outer);
      flags = look.flags;
      if ((isControl || (look.clips && tag !== 'html' && tag !== 'body')) && isTiny(element)) flags |= OFFSCREEN;
      if (look.hidesText && !isControl && !element.firstElementChild && element.firstChild) flags |= OFFSCREEN;
    }
    const outerScope = scope;
    scope = scopeOf(element, tag, outerScope, !!(look.isPlaced || outer.isPlaced));
    flags |= flagsIn(element, tag, scope, outerScope);
    if (/^(grid|treegrid|table)$/.test(role)) findSplitRows(element, splitRows);
    const number = numberOf(element);
    if (flags & (DISPLAY_NONE | OFFSCREEN)) hidden.add(element);
    if (before && (number > before.count || before.edited.has(element) || (before.hidden.has(element) && !hidden.has(element)))) flags |= CHANGED;
    if (givenRole === 'switch' && extent === 'whole' && isOn(element)) flags |= CHECKED;
    if (element.onclick) flags |= HAS_HANDLER;
    if (names.length) {
      if (element.contentEditable === 'true' || element.contentEditable === 'plaintext-only') flags |= EDITABLE;
    }
    const holdsValue = isControl || flags & EDITABLE || (role && ARIA_VALUE.test(role));
    if (holdsValue) {
      const widget = widgetOf(element);
      if (widget?.isUnusable) flags |= DISPLAY_NONE;
      states[number] = stateOf(element, widget, hidden.has(element) || !element.checkVisibility() || element.tabIndex < 0);
      withheld = states[number].withheld;
      if (element.checked && extent === 'whole') flags |= CHECKED;
      if ((element.defaultValue ?? (flags & EDITABLE && element.textContent)) && tag !== 'select') flags |= PREFILLED;
    }
    if ((holdsValue || role) && marks.isAgentSet(element)) flags |= AGENT_SET;
    if (tag === 'form') forms.push(element);
    if (tag === 'dialog' || role === 'dialog') dialogs.push(element);
    elements[number] = element;

    const keepsValue = !holdsValue || /^(submit|button|reset|image|checkbox|radio)$/.test(element.type) || (extent === 'whole' && !withheld);
    const counted = tree.push(number, intern(tag, true), flags, 0) - 1;
    for (let i = 0; i < names.length; i++) {
      if ((names[i] !== 'value' || keepsValue) && (names[i] !== 'selected' || !withheld)) addAttribute(counted, names[i], names[i] === 'd' ? '' : values[i]);
    }
    const mayBeClicked = flags & (HAS_HANDLER | LISTENS) || look.cursor === 'pointer' || scope.isInDrawing || tag === 'button' || element.parentNode?.localName === 'button';
    if (mayBeClicked && extent === 'whole' && isWordless(element, tag) && checkVisibility.call(element) && ++icons < MOST_ICONS) {
      for (const [name, value] of drawnAttributes(element, tag)) addAttribute(counted, name, value);
    }
    if (tag === 'form') for (const [name, value] of host.declared.get(element) ?? []) addAttribute(counted, name, value);
    const isValue = tag === 'textarea' || (flags & EDITABLE && extent !== 'whole');
    const rows = extent === 'whole' && look !== outer && !(flags & DISPLAY_NONE) ? rowsIn(element, tag, counted) : undefined;
    const innerPaint = extent !== 'address' && !isValue && addChildren(element, look, isWanted, withheld, rows);
    for (const part of splitRows.get(element) ?? []) addChildren(part, look, isWanted, withheld);
    tree.push(0);
    scope = outerScope;
    return flags & DISPLAY_NONE || look === outer ? undefined : look.paint || innerPaint || '';
  }

  /** @type {(element: Element, tag: string, counted: number) => ListedRow[] | undefined} Returns rows that need putting in order. */
  function rowsIn(element, tag, counted) {
    const first = /** @type {Element} */ (element.firstElementChild);
    if (!first || tag === 'form' || splitRows.get(first)?.length === 0) return;
    const { list, rows = [] } = listAt(element, tag) ?? {};
    const gathered = isScrolled ? list?.gathered : undefined;
    for (const [name, value] of list ? listAttributes(list, rows, gathered) : []) addAttribute(counted, name, value);
    if (!list?.isVirtual) return first.ariaRowIndex ? indexedRows(element) : undefined;
    renumber(list, rows, (row) => [row, ...splitRows.get(row) ?? []], { numbers, numberOf });
    const away = [...gathered?.rows ?? []].filter(([key]) => !rows.some((row) => row.key === key)).map(([, row]) => row);
    return [...rows, ...away].sort((a, b) => a.top - b.top).map((row) => ('element' in row ? row.element : row));
  }

  /** @param {import('./page/lists.js').KeptRow} row Its texts are masked already. */
  function addKeptRow(row) {
    const { tree: own, starts } = reindex(row.tree, (index) => intern(row.strings[index], true));
    for (const item of own) tree.push(item);
    for (const number of starts.keys()) if (row.states[number]) states[number] = row.states[number];
  }

  /** @type {(element: any, look: import('./looks.js').Look, isWanted: boolean, withheld?: boolean, rows?: ListedRow[]) => string | undefined} Returns an only child's background. */
  function addChildren(element, look, isWanted, withheld, rows) {
    const tag = tagOf(element);
    if (tag === 'iframe' || tag === 'frame') return void (element.contentDocument?.documentElement && addDocument(element.contentDocument));
    const slotted = tag === 'slot' && element.assignedNodes(), shadowRoot = tag === 'form' ? null : element.shadowRoot;
    if (shadowRoot) enter(shadowRoot);
    const hasText = isWanted && !(look.hidesText && tag !== 'option' && element.firstElementChild);
    /** @type {import('./page/drawing.js').Sibling[]} */
    const siblings = [];
    /** @param {Element} child */
    function addChild(child) {
      const start = tree.length, paint = addElement(child, look, isWanted, withheld);
      if (paint !== undefined) siblings.push({ element: child, paint, at: start + 2 });
      if (rows) rowSpans.set(child, [start, tree.length]);
    }
    const isRow = rows && new host.builtins.Set(rows);
    let next = 0, node = slotted[0] ?? firstChild.call(shadowRoot ?? element);
    for (; node; node = slotted[0] ? slotted[++next] : nextSibling.call(node)) {
      if (node.nodeType === 3) {
        if (hasText) tree.push(-1 - intern(node.data, false));
      } else if (node.localName && (scope.isInDrawing ? isWorthTelling(node) : tag !== 'svg' || /^(title|use)$/.test(node.localName))) {
        if (!isRow?.has(node)) addChild(node);
      }
    }
    for (const row of rows ?? []) {
      if ('nodeType' in row) addChild(row);
      else addKeptRow(row);
    }
    for (const { at } of highlightedAmong(siblings)) tree[at] |= HIGHLIGHTED;
    return siblings.length === 1 ? siblings[0].paint : undefined;
  }

  /** @param {Document | ShadowRoot} root */
  function enter(root) {
    host.watch(root);
    if (extent === 'address') return;
    for (const dropdown of dropdownsIn(root)) roles.set(dropdown, 'combobox');
    for (const track of switchesIn(root)) roles.set(track, 'switch');
  }

  /** @param {Document} doc */
  function addDocument(doc) {
    documents.push(doc);
    enter(doc);
    states[numberOf(doc.documentElement)] = { url: doc.URL.startsWith('about:') ? '' : doc.URL, base: doc.baseURI, charset: doc.characterSet };
    const outerScope = scope, cover = extent === 'address' ? undefined : coverOf(doc);
    scope = { cover, isInert: outerScope.isInert || !!outerScope.cover, delegated: delegatedBy(doc) };
    // Panels are named by the words around their fields. Once an agent has seen those, a relist must not lose them.
    addElement(doc.documentElement, pageLook(), extent === 'whole' || host.activity.length > 0);
    scope = outerScope;
    if (cover && doc === document) modal = dialogOn(cover);
  }

  addDocument(document);
  if (extent === 'address') secrets.push(...[...document.querySelectorAll('input')].filter(isWithheld).map((field) => field.value));
  const mask = maskerOf(secrets);
  for (const index of interned[0].values()) strings[index] = mask(strings[index]);
  for (const number in states) for (const key of ['value', 'invalid', 'url', 'base']) states[number][key] &&= mask(states[number][key]);
  for (const number in states) maskWidgetState(states[number], mask);
  return {
    page: {
      url: mask(location.href), title: extent === 'forms' ? '' : mask(document.title), prefix: extent === 'forms' ? 'ref' : (prefix ||= refPrefix()),
      modal: modal && numberOf(modal), tree, strings, states,
    },
    element: (number) => elements[number ?? 0],
    replace: (number, twin) => (elements[number ?? 0] = twin),
    documents, forms, dialogs, hidden, count, mask, rowSpans,
  };
}
