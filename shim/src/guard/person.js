// Tells the person's own use of the page from a stray click, so that the first is never hindered and the second saves nothing.
import { host } from '../host.js';
import { attributeToPerson, isPersonsTask, isSinceLastAction, owner, watching } from './attribution.js';
import { later } from './hooks.js';
import { forgetStorage } from './storage.js';
import { decodedWords, takeOver, wordsOf } from './unapproved.js';

/** How long the person's use accounts for requests, in milliseconds. */
const PERSON_TIME = 1000;
/** How many answers in a row may each lead to a further request. More would be a poll. */
const MOST_ANSWERS = 3;
const CLOSING_TIME = 300;
const SHORTEST_DRAG = 10;
const CLICKABLE = 'button,a,select,label,summary,canvas,[type=submit],[type=button],[type=image],[type=checkbox],[type=radio],[type=range],[onclick],' +
  '[draggable=true],[role=button],[role=link],[role^=menuitem],[role=option],[role=switch],[role=checkbox],[role=radio],[role=tab],[role=treeitem]';
const FIELD = 'input,textarea,[contenteditable]';
const INERT_KEYS = /^(Tab|Escape|Shift|Control|Alt|Meta|Page.*|Home|End)$/;

let use = { time: 0, since: 0, answers: 0, isTyping: false };
let pressedAt = { x: 0, y: 0 };
/** @type {Element | undefined} The list in which an agent last clicked. Closing it may save that choice. */
let agentsList;
/** @type {Element | undefined} That list, if the person's latest press was outside it while it was open. */
let leftList;

/** Reports whether a request that starts now comes of the person's use of a control. */
export function isPersonsUse() {
  const isRecent = Date.now() - use.time <= PERSON_TIME && isSinceLastAction(use.time);
  return isPersonsTask() || isRecent && !owner();
}

/** Typing in one form is no consent to the autosave of another. */
export const isOnlyTyping = () => use.isTyping;

export const mayHaveClosedList = () => !!leftList;

/** Resolves to whether the person's press has closed the agent's list. */
export async function hasClosedList() {
  const list = leftList;
  return !!list && !await later(CLOSING_TIME, () => list.checkVisibility({ visibilityProperty: true }));
}

/** @param {Element} [target] what an agent has clicked */
export function noteAgentsClick(target) {
  leftList = agentsList = undefined;
  for (let part = target?.parentElement; part && !agentsList; part = part.parentElement) {
    if (part.matches('[role=listbox],[role=menu]') || /absolute|fixed/.test(getComputedStyle(part).position)) agentsList = part;
  }
}

/** @type {(field: any) => string} */
const textOf = (field) => String(field.value ?? field.textContent);

/** Reports whether loading the page again might lose what the person has entered. */
export const hasUnsavedInput = () => [...host.past.edited].some((/** @type {any} */ field) => field.type !== 'search' && textOf(field) !== '');

/** What the person entered in a field that has gone has now been sent. */
export function noteSaved() {
  for (const field of host.past.edited) {
    if (!(/** @type {Node} */ (field)).isConnected) host.past.edited.delete(field);
  }
}

/** @type {(body: string) => boolean} Reports an autosave of what the person has typed since the agent's last action. */
export function carriesTyping(body) {
  const field = [...host.past.edited].pop();
  if (!field || !isSinceLastAction(use.time)) return false;
  const words = wordsOf(textOf(field)).slice(-3);
  const sent = decodedWords(body);
  return words.length > 0 && words.every((word) => sent.includes(` ${word} `));
}

/** @param {any} view */
export function watchPerson(view) {
  for (const type of ['pointerdown', 'pointerup', 'click', 'keydown', 'input', 'change', 'drop']) view.addEventListener(type, onInput, true);
  new view.PerformanceObserver((/** @type {PerformanceObserverEntryList} */ list) => {
    const starts = list.getEntries().map((entry) => view.performance.timeOrigin + entry.startTime);
    const answersUse = starts.some((start) => start >= use.since && start <= use.time + PERSON_TIME);
    if (answersUse && use.answers++ < MOST_ANSWERS && isSinceLastAction(use.time)) use.time = Date.now();
  }).observe({ type: 'resource' });
}

/** Gives the person the next moments, as after their answer to a site's own dialog. */
export function renewUse(isTyping = false) {
  const time = Date.now();
  use = { time, since: time - 1, answers: 0, isTyping };
  attributeToPerson();
}

/** @param {any} event */
function onInput(event) {
  const [target] = event.composedPath();
  const isOurs = /^webmcpd-/.test(event.target.localName);
  // The browser vouches for the events of an agent's typing too.
  const mayBeAgents = /input|change|click/.test(event.type) && !isPersonsTask() && watching();
  if (!event.isTrusted || isOurs || mayBeAgents || !target.closest) return;
  if (event.type === 'pointerdown') notePress(event, target);
  if (event.type === 'input') {
    host.past.edited.delete(target);
    host.past.edited.add(target);
  }
  const control = controlUsed(event, target);
  if (!control) return;
  const isTyping = control.matches(FIELD) && !control.matches(CLICKABLE) && event.key !== 'Enter';
  host.past.wasUsed = true;
  renewUse(isTyping);
  forgetStorage();
  takeOver(control);
}

/** @type {(event: PointerEvent, target: Element) => void} */
function notePress({ screenX: x, screenY: y }, target) {
  pressedAt = { x, y };
  leftList = agentsList?.checkVisibility() && !agentsList.contains(target) ? agentsList : undefined;
  agentsList = undefined;
}

/** @type {(event: any, target: Element) => Element | undefined} Returns nothing for a stray click or key. */
function controlUsed(event, target) {
  if (INERT_KEYS.test(event.key)) return undefined;
  const control = target.closest(`${CLICKABLE},${FIELD}`);
  if (control || !/pointer|click/.test(event.type)) return control ?? target;
  const { cursor } = getComputedStyle(target);
  const isDrag = event.type === 'pointerup' && Math.hypot(event.screenX - pressedAt.x, event.screenY - pressedAt.y) > SHORTEST_DRAG;
  const selectsText = isDrag && !target.ownerDocument.getSelection()?.isCollapsed;
  return /pointer|move|grab|resize/.test(cursor) || isDrag && !selectsText ? target : listenedTo(target);
}

/** @type {(target: Element) => Element | undefined} A backdrop or a whole application listens too, but is large. */
function listenedTo(target) {
  for (let part = /** @type {Element | null} */ (target); part; part = part.parentElement) {
    if (part.clientWidth * part.clientHeight > innerWidth * innerHeight / 4 || part.localName === 'body') return undefined;
    if (host.listening?.pointer.has(part)) return part;
  }
}
