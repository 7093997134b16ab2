// Drags with mouse and pointer events or, where the page asks for it, with HTML drag and drop.
import { later } from '../guard/hooks.js';
import { invoke } from '../host.js';
import { aim, boxOf, elementAt, middleOf } from './aim.js';
import { ancestry } from './events.js';
import { focusAt, LEFT, moveTo, pressDown, release, send } from './pointer.js';

/** @typedef {import('./aim.js').Point} Point */
/** @typedef {import('./aim.js').Spot} Spot */
/** @typedef {Element | [number, number]} Goal An element, or a distance in pixels. */
/** @typedef {() => Promise<boolean>} CatchUp Lets the page finish loading, and reports whether it had anything to load. */

const HANDLE = '[class*=handle i]:not([class*=resiz i]),[class*=grip i],[data-drag-handle]';
/** Sortable lists move their gap by one item for each event, so the way is taken in short steps. */
const STEP_PIXELS = 10;
const FEWEST_STEPS = 4;
const MOST_STEPS = 40;
const STEP_MS = 12;
/** Libraries take a press for a drag only after a delay or a few pixels, and look for the drop zone on a timer. */
const HOLD_MS = 160;
const FIRST_MOVE = 6;

/** @type {(source: Element) => Element} Returns the part by which an element is picked up. */
export function handleOf(source) {
  const handles = [...invoke(source, 'querySelectorAll', HANDLE)].filter((handle) => handle.checkVisibility());
  return handles.length === 1 ? handles[0] : source;
}

/**
 * Returns where to let go. An item that is dropped on another of its list takes that one's place, and so must pass its middle.
 * @type {(source: Element, grabbed: Point, onto: Element) => Point}
 */
function dropPoint(source, grabbed, onto) {
  const { spot } = aim(onto);
  const item = ancestry(onto).find((element) => ancestry(source).slice(0, 3).some((own) => own !== element && isPeer(own, element)));
  const middle = middleOf(onto);
  if (!item) return elementAt(middle) ? middle : spot;
  const from = middleOf(source);
  const to = middleOf(item);
  const { width, height } = boxOf(item);
  const isAcross = Math.abs(to.y - from.y) < height / 2;
  if (isAcross) return { x: to.x + Math.sign(to.x - from.x) * width / 4, y: grabbed.y };
  const isSameColumn = Math.abs(to.x - from.x) < width / 2;
  return { x: isSameColumn ? grabbed.x : to.x, y: to.y + Math.sign(to.y - from.y) * height / 4 };
}

/** @type {(a: any, b: any) => boolean} */
function isPeer(a, b) {
  const isAlike = a.localName === b.localName && a.classList[0] === b.classList[0];
  const isInFlow = !a.ownerSVGElement && !/absolute|fixed/.test(getComputedStyle(a).position);
  const linesUp = Math.abs(boxOf(a).width - boxOf(b).width) < 2 || Math.abs(boxOf(a).height - boxOf(b).height) < 2;
  return a.parentNode === b.parentNode && isAlike && isInFlow && linesUp;
}

/** @type {(from: Point, to: Point) => Point[]} */
function wayBetween(from, to) {
  const distance = Math.hypot(to.x - from.x, to.y - from.y);
  const count = Math.min(Math.max(Math.ceil(distance / STEP_PIXELS), FEWEST_STEPS), MOST_STEPS);
  return Array.from({ length: count }, (_, i) => ({ x: from.x + (to.x - from.x) * (i + 1) / count, y: from.y + (to.y - from.y) * (i + 1) / count }));
}

/** The browser lets nothing capture a pointer whose button it has not seen go down, so this stands in while one is. */
class PointerCapture {
  /** @type {Element | undefined} */
  holder;

  /** @param {any} view */
  constructor(view) {
    const capture = this;
    const { prototype } = view.Element;
    const { setPointerCapture, releasePointerCapture, hasPointerCapture } = prototype;
    this.end = () => Object.assign(prototype, { setPointerCapture, releasePointerCapture, hasPointerCapture });
    prototype.setPointerCapture = function () {
      capture.holder = this;
    };
    prototype.releasePointerCapture = () => (capture.holder = undefined);
    prototype.hasPointerCapture = function () {
      return capture.holder === this;
    };
  }
}

/** @type {(source: Element, onto: Element) => () => boolean} Returns what tells later that the source has not moved, nor been copied into its goal. */
function notePlace(source, onto) {
  const neighbours = () => ancestry(source).flatMap((element) => [element, element.previousElementSibling]);
  const before = { neighbours: neighbours(), box: boxOf(source), text: onto.textContent };
  return () => {
    const { x, y } = boxOf(source);
    const isInPlace = neighbours().every((element, at) => element === before.neighbours[at]);
    return isInPlace && Math.hypot(x - before.box.x, y - before.box.y) < FIRST_MOVE && onto.textContent === before.text;
  };
}

/**
 * Rests over the goal until the page has loaded what the drag set off, since a busy page may ignore a drop.
 * Returns where to let go, which moves with a goal that the loading has pushed aside.
 * @type {(end: Point, goal: Goal, catchUp: CatchUp) => Promise<Point>}
 */
async function restAt(end, goal, catchUp) {
  await later(HOLD_MS);
  const place = () => (Array.isArray(goal) || !goal.isConnected ? undefined : boxOf(goal));
  const before = place();
  const hasLoaded = await catchUp();
  const after = place();
  return hasLoaded && before && after ? { x: end.x + after.x - before.x, y: end.y + after.y - before.y } : end;
}

/**
 * @param {Element} source
 * @param {Spot} start
 * @param {Goal} goal
 * @param {CatchUp} catchUp
 * @returns {Promise<(() => boolean) | undefined>} what tells, once the page has settled, that a drag onto an element moved nothing
 */
export async function drag(source, start, goal, catchUp) {
  const capture = new PointerCapture(source.ownerDocument.defaultView);
  /** @type {(point: Point) => Spot} */
  const spotAt = (point) => ({ ...point, element: capture.holder ?? elementAt(point) ?? source.ownerDocument.documentElement });
  try {
    moveTo(start);
    const { sendsMouseEvents, hasDefault } = pressDown(start, { ...LEFT, detail: 1 });
    if (hasDefault) focusAt(start);
    await later(HOLD_MS);
    const end = Array.isArray(goal) ? { x: start.x + goal[0], y: start.y + goal[1] } : dropPoint(source, start, goal);
    const isUnmoved = Array.isArray(goal) ? undefined : notePlace(source, goal);
    const way = wayBetween(start, end);
    const rest = () => restAt(end, goal, catchUp);
    const dragged = hasDefault && ancestry(start.element).find((element) => element.draggable === true);
    const dataTransfer = new DataTransfer();
    if (dragged && send({ ...start, element: dragged }, 'dragstart', { ...LEFT, dataTransfer })) {
      send(start, 'pointercancel');
      await dragAndDrop(dragged, way, rest, dataTransfer);
      return isUnmoved;
    }
    const first = { x: start.x + FIRST_MOVE * Math.sign(end.x - start.x), y: start.y + FIRST_MOVE * Math.sign(end.y - start.y) };
    for (const point of [first, ...way]) {
      moveTo(spotAt(point), LEFT);
      await later(STEP_MS);
    }
    const drop = await rest();
    moveTo(spotAt(drop), LEFT);
    const last = spotAt(drop);
    release(last, { ...LEFT, detail: 1 }, sendsMouseEvents);
    if (capture.holder) send(last, 'lostpointercapture');
    return isUnmoved;
  } finally {
    capture.end();
  }
}

/** @type {(dragged: Element, way: Point[], rest: () => Promise<Point>, dataTransfer: DataTransfer) => Promise<void>} */
async function dragAndDrop(dragged, way, rest, dataTransfer) {
  const details = { ...LEFT, dataTransfer };
  /** @type {Spot} */
  let over = { ...way[0], element: undefined };
  /** @type {(point: Point) => boolean} Reports whether what lies there would take the drop. */
  function dragTo(point) {
    send({ ...point, element: dragged }, 'drag', details);
    const former = over.element;
    over = { ...point, element: elementAt(point) ?? document.documentElement };
    if (over.element !== former) {
      send(over, 'dragenter', { ...details, relatedTarget: former });
      if (former) send({ ...point, element: former }, 'dragleave', { ...details, relatedTarget: over.element });
    }
    return !send(over, 'dragover', details);
  }
  for (const point of way) {
    await later(STEP_MS);
    dragTo(point);
  }
  const end = await rest();
  const isAccepted = dragTo(end);
  send(over, isAccepted ? 'drop' : 'dragleave', { dataTransfer });
  send({ ...end, element: dragged }, 'dragend', { dataTransfer });
}
