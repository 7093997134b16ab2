// Describes what is drawn rather than written: icons, patches of colour and SVG. synth/page/icon.go words it.
import { host } from '../host.js';

const SHAPE = /^(rect|circle|ellipse|polygon|polyline|line|path|image)$/;
const UNDRAWN = /^(defs|marker|mask|clipPath|pattern|filter|symbol|metadata|desc|\w+Gradient|animate\w*)$/;
const OPAQUE = /^rgb\(/;
const ICON_SIZE = 48;

/**
 * Tells a chart or a diagram from an icon.
 * @param {Element} svg
 */
export function isDrawing(svg) {
  if (svg.querySelector('text,foreignObject,a')) return true;
  return svg.clientWidth > ICON_SIZE && svg.clientHeight > ICON_SIZE && !svg.closest('a,button');
}

/**
 * Leaves out the shapes that only make up the picture.
 * @param {any} part an element in a drawing
 */
export function isWorthTelling(part) {
  if (!SHAPE.test(part.localName)) return !UNDRAWN.test(part.localName);
  const takesClicks = (/** @type {any} */ element) => element.onclick || host.listening.pointer.has(element);
  const { width, height } = part.getBoundingClientRect();
  if (width <= 1 && height <= 1) return false;
  const hasFewSiblings = part.parentNode.childElementCount <= 60;
  return takesClicks(part) || part.firstElementChild || part.role ||
    (hasFewSiblings && (takesClicks(part.parentNode) || getComputedStyle(part).cursor === 'pointer'));
}

/**
 * Reports whether an element shows at most a symbol or two.
 * @param {Element} element
 * @param {string} tag
 */
export function isWordless(element, tag) {
  if (tag === 'svg' || SHAPE.test(tag)) return true;
  if (element.firstElementChild || /^(img|br|input|select|textarea|td|use|title|slot)$/.test(tag)) return false;
  const text = (element.textContent ?? '').trim();
  return text.length <= 2 && (tag === 'text' || !/[\p{L}\p{N}]/u.test(text));
}

/**
 * Returns pairs of a name and a value. The names have a space, so that no attribute can pass for one.
 * @param {Element} element
 * @param {string} tag
 * @returns {string[][]}
 */
export function drawnAttributes(element, tag) {
  const style = getComputedStyle(element);
  if (tag === 'svg') return [['css ink', OPAQUE.test(style.fill) && style.fill !== 'rgb(0, 0, 0)' ? style.fill : style.color]];
  if (tag === 'text') return [['css color', style.fill], ['css size', style.fontSize]];
  if (SHAPE.test(tag)) {
    const box = element.getBoundingClientRect(), frame = (element.closest('svg') ?? element).getBoundingClientRect();
    const [width, height, x, y] = [box.width, box.height, box.x + box.width / 2 - frame.x, box.y + box.height / 2 - frame.y].map(Math.round);
    return [['css color', style.fill === 'none' ? style.stroke : style.fill], ['css size', `${width}x${height} at ${x},${y}`]];
  }
  const before = getComputedStyle(element, '::before');
  const source = [style, before].map((one) => one.content + one.backgroundImage + one.maskImage).join().match(/url\("([^"]*)/)?.[1];
  if (source) return [['css image', source.startsWith('data:') ? '' : source.replace(/[?#].*/, '').replace(/.*\//, '')]];
  const symbol = before.content.match(/^"(.{1,2})"/u)?.[1];
  if (symbol) return [['css content', symbol], ['css ink', before.color]];
  if (element.textContent?.trim()) return [['css ink', style.color]];
  return OPAQUE.test(style.backgroundColor) ? [['css color', style.backgroundColor]] : [];
}

/**
 * @typedef {object} Sibling
 * @property {Element} element
 * @property {string} paint its background, or that of the one thing in it
 * @property {number} at the place of its flags in the snapshot
 */

/**
 * Returns the few siblings whose background differs from that of all the others, as a chosen tab's does.
 * @param {Sibling[]} siblings
 * @returns {Sibling[]}
 */
export function highlightedAmong(siblings) {
  const paints = siblings.map(({ paint }) => paint), tag = siblings[0]?.element.localName;
  if (siblings.length < 3 || paints.every((paint) => paint === paints[0])) return [];
  const usual = paints.toSorted()[paints.length >> 1];
  const few = siblings.filter(({ paint }) => paint !== usual);
  const isStriped = paints.every((paint, i) => paint === paints[i % 2]) && (tag === 'tr' || paints.length > 3);
  const kindOf = (/** @type {Sibling} */ { element }) => element.localName + (element.classList[0] ?? '');
  const usualKind = kindOf(siblings[paints.indexOf(usual)]);
  const isOneKind = few.every((one) => one.paint && one.paint === few[0].paint && kindOf(one).startsWith(usualKind));
  return isOneKind && !isStriped && few.length * 3 <= siblings.length ? few.filter(({ element }) => !element.matches(':hover')) : [];
}
