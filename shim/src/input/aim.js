// Finds the point at which a person would put the pointer on an element, and what lies there.
import { invoke } from '../host.js';
import { ancestry, matches } from './events.js';

/** @typedef {{x: number, y: number}} Point In the top window's viewport. */
/** @typedef {Point & {element: any}} Spot A point, and the element that gets its events. */

export const CONTROL = 'a[href],area[href],button,input,select,textarea,label,summary,[role=button],[role=link]';
/** Where a box is tried, as fractions of its width and height. The middle comes first. */
const ACROSS = [0.5, 0.3, 0.7, 0.1, 0.9, 0.02];
const DOWN = [0.5, 0.2, 0.8];
const MOST_BOXES = 4;
/** @type {ScrollLogicalPosition[]} A sticky header or footer may cover one of these places. */
const PLACES = ['center', 'end', 'start'];

/** @type {(element: Element) => Point} Where the viewport of an element's frame begins. */
export function frameOrigin(element) {
  const frame = element.ownerDocument.defaultView?.frameElement;
  if (!frame || element.ownerDocument === document) return { x: 0, y: 0 };
  const { left, top } = frame.getBoundingClientRect();
  const outer = frameOrigin(frame);
  return { x: outer.x + left + frame.clientLeft, y: outer.y + top + frame.clientTop };
}

/** @type {(root: any, point: Point) => Element[]} What a document or shadow root has at a point, topmost first, without our own interface. */
function stackAt(root, { x, y }) {
  const origin = frameOrigin(root.documentElement ?? root.host);
  return root.elementsFromPoint(x - origin.x, y - origin.y).filter((/** @type {Element} */ element) => !/^webmcpd-/.test(element.localName));
}

/** @type {(point: Point, root?: any) => any} Returns the innermost element at a point, if any. */
export function elementAt(point, root = document) {
  /** @type {any} */
  const top = stackAt(root, point).find((element) => invoke(element, 'getRootNode') === root);
  const inner = top?.shadowRoot ?? top?.contentDocument;
  return (inner && elementAt(point, inner)) ?? top;
}

/** @type {(element: Element) => DOMRect} In the top window's viewport. */
export function boxOf(element) {
  const { x, y, width, height } = invoke(element, 'getBoundingClientRect');
  const origin = frameOrigin(element);
  return new DOMRect(origin.x + x, origin.y + y, width, height);
}

/** @type {(element: Element) => Spot} The middle of an element, whatever lies there. */
export function middleOf(element) {
  const { x, y, width, height } = boxOf(element);
  return { element, x: x + width / 2, y: y + height / 2 };
}

/** @type {(element: any) => Point[]} Points on the part of an element that is in the viewport. */
function pointsOn(element) {
  const origin = frameOrigin(element);
  const contents = element.ownerDocument.createRange();
  contents.selectNodeContents(element);
  const own = invoke(element, 'getClientRects');
  const points = [...(own.length ? own : contents.getClientRects())].slice(0, MOST_BOXES).flatMap((box) => {
    const left = Math.max(origin.x + box.left, 0);
    const top = Math.max(origin.y + box.top, 0);
    const width = Math.min(origin.x + box.right, innerWidth) - left;
    const height = Math.min(origin.y + box.bottom, innerHeight) - top;
    if (width < 0 || height < 0) return [];
    return DOWN.flatMap((down) => ACROSS.map((across) => ({ x: left + width * across, y: top + height * down })));
  });
  // A curve leaves most of its box empty.
  if (points.length && element.getTotalLength) {
    const { x, y } = element.getPointAtLength(element.getTotalLength() / 2).matrixTransform(element.getScreenCTM());
    points.push({ x: origin.x + x, y: origin.y + y });
  }
  return points;
}

/** @type {(outer: any, inner: any) => boolean} */
const holds = (outer, inner) => ancestry(inner).includes(outer);

/**
 * Reports whether what lies over or under a caption is the shape that takes its clicks, as in a chart.
 * @type {(hit: any, target: any) => boolean}
 */
function takesClicksFor(hit, target) {
  if (hit.closest('label')?.control === target) return true;
  if (matches(target, CONTROL)) return false;
  const around = ancestry(target);
  const ignoresPointer = getComputedStyle(target).pointerEvents === 'none';
  const shared = ancestry(hit).find((element) => around.includes(element));
  const isSameShape = shared?.localName === 'g' && around.indexOf(shared) <= 2;
  const isOtherControl = ancestry(hit).some((element) => !around.includes(element) && matches(element, CONTROL));
  return !isOtherControl && (isSameShape || (ignoresPointer && shared === hit));
}

/**
 * @param {any} target
 * @param {Element[]} avoided
 * @returns {{spot?: Spot, cover?: Element}} neither, if the target is not drawn in the viewport
 */
function look(target, avoided) {
  const root = invoke(target, 'getRootNode');
  let spot, cover;
  for (const point of pointsOn(target)) {
    const hit = elementAt(point);
    if (!hit) continue;
    const chain = ancestry(hit);
    if (chain.includes(target)) {
      if (!avoided.some((other) => chain.includes(other))) return { spot: { ...point, element: hit } };
      spot ??= { ...point, element: target };
    } else if (takesClicksFor(hit, target)) {
      return { spot: { ...point, element: hit } };
    } else if (!cover && stackAt(root, point).some((element) => holds(target, element))) {
      cover = chain.findLast((element) => !holds(element, target)) ?? hit;
    }
  }
  return spot ? { spot } : { cover };
}

/**
 * Scrolls a target into view if need be, and finds a spot on it or else what covers it.
 * A target that is not drawn, such as a link in a closed menu, gets its events all the same.
 * @param {any} target
 * @param {Element[]} [avoided] controls inside it, which the gate has not judged
 * @returns {{spot: Spot, cover?: Element}}
 */
export function aim(target, avoided = []) {
  const isInView = (/** @type {Point} */ { x, y }) => x >= 0 && y >= 0 && x < innerWidth && y < innerHeight;
  let seen = isInView(middleOf(target)) ? look(target, avoided) : {};
  for (const block of PLACES) {
    if (seen.spot) break;
    invoke(target, 'scrollIntoView', { block, inline: 'nearest', behavior: 'instant' });
    seen = look(target, avoided);
    if (!seen.cover) break;
  }
  return { spot: seen.spot ?? middleOf(target), cover: seen.cover };
}
