// What the browser does for a key that the page has left alone. It does none of it for a script's events.
import { ancestry, fire, giveFocus, isFocusable, matches } from './events.js';
import { selectText } from './selection.js';

const BUTTON = 'button,summary,input:is([type=submit],[type=button],[type=reset],[type=image])';
const TEXT_INPUT = /^(text|search|url|tel|email|number)$/;
const LINE_PIXELS = 40;

/** @type {Record<string, number | undefined>} */
const DIRECTIONS = { ArrowUp: -1, ArrowLeft: -1, PageUp: -1, Home: -1, ArrowDown: 1, ArrowRight: 1, PageDown: 1, End: 1 };
/** @type {Record<string, [string, string] | undefined>} The editing command for a key, and its input type. */
const DELETIONS = { Backspace: ['delete', 'deleteContentBackward'], Delete: ['forwardDelete', 'deleteContentForward'] };

/** @type {(element: any) => boolean} */
function takesText(element) {
  const isField = element.localName === 'textarea' || (element.localName === 'input' && TEXT_INPUT.test(element.type));
  return element.isContentEditable === true || (isField && matches(element, ':read-write'));
}

/**
 * @param {any} element
 * @param {Stroke} stroke
 * @param {{isCharacter: boolean, judged: any, submit: () => void}} context
 */
export function doDefault(element, stroke, { isCharacter, judged, submit }) {
  const { key } = stroke;
  const isCommand = stroke.ctrlKey || stroke.metaKey;
  const isInGroup = element.type === 'radio' && element.name === judged.name;
  if (key === 'Tab') tabFrom(element, stroke.shiftKey ? -1 : 1);
  else if (key === 'Escape') closeTopLayer(element);
  else if (element !== judged && !isInGroup) return;
  else if (isCommand && key.toLowerCase() === 'a') selectText(takesText(element) ? element : element.ownerDocument.body);
  else if (DIRECTIONS[key]) move(element, stroke);
  else if (isCommand || stroke.altKey) return;
  else if (key === 'Enter') pressEnter(element, stroke, submit);
  else if (takesText(element)) typeKey(element, key, isCharacter);
  else if (key === ' ' && matches(element, BUTTON)) element.click();
  else if (key === ' ') scroll(element, 'PageDown');
}

/** @type {(element: any, command: string, inputType: string, data?: string) => void} */
function edit(element, command, inputType, data) {
  const isFocused = element.getRootNode().activeElement?.contains(element);
  if (isFocused && fire(element, 'beforeinput', 'InputEvent', { inputType, data })) element.ownerDocument.execCommand(command, false, data);
}

/** @type {(element: any, key: string, isCharacter: boolean) => void} */
function typeKey(element, key, isCharacter) {
  const deletion = DELETIONS[key];
  if (deletion) edit(element, ...deletion);
  else if (isCharacter) edit(element, 'insertText', 'insertText', key);
}

/** @type {(element: any, stroke: Stroke, submit: () => void) => void} */
function pressEnter(element, { shiftKey }, submit) {
  const command = element.isContentEditable && !shiftKey ? 'insertParagraph' : 'insertLineBreak';
  if (matches(element, BUTTON + ',a[href],area[href]')) fire(element, 'click', 'PointerEvent');
  else if (element.localName === 'input' && element.form) submit();
  else if (element.localName !== 'input' && takesText(element)) edit(element, command, command);
}

/** @type {(root: any) => any[]} Every element, also in shadow roots and frames, in the page's order. */
function elementsIn(root) {
  return [...root.querySelectorAll('*')].flatMap((element) => {
    const inner = element.shadowRoot ?? element.contentDocument;
    return inner ? [element, ...elementsIn(inner)] : element;
  });
}

/** @type {(element: any) => boolean} */
function isTabStop(element) {
  if (!isFocusable(element) || !element.checkVisibility({ visibilityProperty: true })) return false;
  const isLeftOut = element.tabIndex < 0 && (element.hasAttribute('tabindex') || !element.isContentEditable);
  const isOtherRadio = element.type === 'radio' && element !== (radiosWith(element).find((radio) => radio.checked) ?? radiosWith(element)[0]);
  return !isLeftOut && !isOtherRadio && !element.closest('[inert]');
}

/** @type {(element: any, direction: number) => void} */
function tabFrom(element, direction) {
  const scope = ancestry(element).find((outer) => matches(outer, 'dialog:modal')) ?? document;
  const rank = (/** @type {any} */ stop) => (stop.tabIndex > 0 ? stop.tabIndex : Number.MAX_SAFE_INTEGER);
  const stops = elementsIn(scope).filter((other) => other === element || isTabStop(other)).sort((a, b) => rank(a) - rank(b));
  const next = stops.at((stops.indexOf(element) + direction) % stops.length);
  giveFocus(next);
  next?.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  if (next?.localName === 'input') next.select();
}

/** @param {any} element */
function closeTopLayer(element) {
  /** @type {any} */
  const top = [...element.ownerDocument.querySelectorAll('[popover=auto]:popover-open,[popover=""]:popover-open')].pop();
  if (top) return top.hidePopover();
  const dialog = ancestry(element).find((outer) => matches(outer, 'dialog:modal')) ?? element.ownerDocument.querySelector('dialog:modal');
  if (dialog && fire(dialog, 'cancel', 'Event', { bubbles: false })) dialog.close();
}

/** @type {(radio: any) => any[]} */
const radiosWith = (radio) => [...radio.getRootNode().querySelectorAll('input[type=radio]:enabled')]
  .filter((other) => other.name === radio.name && other.form === radio.form);

/** @type {(element: any, stroke: Stroke) => void} Handles the arrows, Home, End and the page keys. */
function move(element, stroke) {
  const { key } = stroke;
  const isArrow = key.startsWith('Arrow');
  const direction = DIRECTIONS[key] ?? 0;
  const stepsValue = element.type === 'range' || (element.type === 'number' && /^Arrow(Up|Down)/.test(key));
  if (element.disabled || element.readOnly) {
    scroll(element, key);
  } else if (element.type === 'radio' && isArrow) {
    const radios = radiosWith(element);
    const next = radios.at((radios.indexOf(element) + direction) % radios.length);
    giveFocus(next);
    next.click();
  } else if (element.localName === 'select') {
    const options = [...element.options].filter((option) => !option.disabled);
    const at = options.indexOf(element.selectedOptions[0]) + direction * (isArrow ? 1 : options.length);
    const option = options[Math.min(Math.max(at, 0), options.length - 1)];
    change(element, () => (element.selectedIndex = option?.index));
  } else if (stepsValue && element.step !== 'any') {
    const isVertical = /Up|Down/.test(key);
    const steps = (isVertical ? -direction : direction) * (isArrow ? 1 : 10);
    change(element, () => element.stepUp(/Home|End/.test(key) ? direction * 1e9 : steps));
  } else if (takesText(element)) {
    moveCaret(element, stroke);
  } else {
    scroll(element, key);
  }
}

/** @type {(control: any, set: () => void) => void} */
function change(control, set) {
  const before = control.value;
  set();
  if (control.value === before) return;
  fire(control, 'input');
  fire(control, 'change');
}

/** @type {(element: any, stroke: Stroke) => void} */
function moveCaret(element, { key, shiftKey, ctrlKey, metaKey }) {
  const isCommand = ctrlKey || metaKey;
  let unit = 'line';
  if (/Left|Right/.test(key)) unit = isCommand ? 'word' : 'character';
  if (/Home|End/.test(key)) unit = isCommand ? 'documentboundary' : 'lineboundary';
  element.ownerDocument.getSelection().modify(shiftKey ? 'extend' : 'move', DIRECTIONS[key] === 1 ? 'forward' : 'backward', unit);
  if (!key.startsWith('Arrow') && element.localName !== 'input') scroll(element, key);
}

/** @type {(element: any, key: string) => void} Scrolls the nearest box that can go that way. */
function scroll(element, key) {
  const side = /Left|Right/.test(key) ? 'left' : 'top';
  const scrolls = (/** @type {Element} */ box) => /auto|scroll/.test(getComputedStyle(box).overflow);
  for (const box of [...ancestry(element).filter(scrolls), element.ownerDocument.scrollingElement, document.scrollingElement]) {
    let distance = key.startsWith('Page') ? box.clientHeight * 0.875 : LINE_PIXELS;
    if (/Home|End/.test(key)) distance = box.scrollHeight;
    const before = box.scrollTop + box.scrollLeft;
    box.scrollBy({ [side]: distance * (DIRECTIONS[key] ?? 0), behavior: 'instant' });
    if (box.scrollTop + box.scrollLeft !== before) return;
  }
}
