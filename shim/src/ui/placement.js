// Puts the approval panel in the corner where it covers least of what it asks about.
import { visibleEdges } from './marks.js';

const CORNERS = ['end end', 'start end', 'end start', 'start start'];

/** @type {(a: number[], b: number[]) => number} The share of the first box that the second covers. */
function coveredShare([left, top, right, bottom], [otherLeft, otherTop, otherRight, otherBottom]) {
  const width = Math.min(right, otherRight) - Math.max(left, otherLeft);
  const height = Math.min(bottom, otherBottom) - Math.max(top, otherTop);
  return width > 0 && height > 0 ? (width * height) / ((right - left) * (bottom - top)) : 0;
}

/** @type {(element: Element) => number[]} A heading or a paragraph is as wide as its page, but its words are not. */
function edgesOfWords(element) {
  const edges = visibleEdges(element);
  const range = element.ownerDocument.createRange();
  range.selectNodeContents(element);
  const words = range.getBoundingClientRect();
  const box = element.getBoundingClientRect();
  if (!words.width) return edges;
  return [edges[0] + words.left - box.left, edges[1], edges[2] - (box.right - words.right), edges[3]];
}

/**
 * @param {HTMLElement} card
 * @param {Element[]} subject
 */
export function placeBeside(card, subject) {
  const boxes = subject.filter((element) => element?.isConnected).map(edgesOfWords);
  const costs = CORNERS.map((corner) => {
    card.style.placeSelf = corner;
    const { left, top, right, bottom } = card.getBoundingClientRect();
    return boxes.reduce((sum, box) => sum + coveredShare(box, [left, top, right, bottom]), 0);
  });
  card.style.placeSelf = CORNERS[costs.indexOf(Math.min(...costs))];
}
