// Shows what an agent touched, by drawing over the page: the site's elements never change.
import { createLayer, el, listen } from './layer.js';
import styles from './marks.css.js';

const BADGE_HEIGHT = 24;

/** @type {import('./layer.js').Layer | undefined} */
let current;

/**
 * The element's parent as laid out: through slots, shadow roots and frames.
 * @param {any} node
 * @returns {Element | null | undefined}
 */
const parentOf = (node) =>
  node.assignedSlot ??
  // A field's name can hide a form's own property, and would lead round in a circle.
  Reflect.get(Node.prototype, 'parentElement', node) ??
  node.parentNode?.host ??
  node.ownerDocument.defaultView?.frameElement;

/**
 * The part of an element that its scrolling ancestors show, in the top window's coordinates.
 * @param {Element} element
 * @returns {number[]} left, top, right, bottom
 */
export function visibleEdges(element) {
  let { left, top, right, bottom } = element.getBoundingClientRect();
  let { position } = getComputedStyle(element);
  for (let node = element, parent; (parent = parentOf(node)); node = parent) {
    const isFrame = parent.ownerDocument !== node.ownerDocument;
    const style = getComputedStyle(parent);
    // Positioned boxes, such as menus, escape the ancestors that are not their containing block.
    if (!isFrame && (position === 'fixed' || (position === 'absolute' && style.position === 'static'))) continue;
    position = style.position;
    if (isFrame || (style.overflow !== 'visible' && !/^(body|html)$/.test(parent.localName))) {
      const clip = parent.getBoundingClientRect();
      const x = isFrame ? clip.left + parent.clientLeft : 0;
      const y = isFrame ? clip.top + parent.clientTop : 0;
      left = Math.max(left + x, clip.left);
      top = Math.max(top + y, clip.top);
      right = Math.min(right + x, clip.right);
      bottom = Math.min(bottom + y, clip.bottom);
    }
  }
  return [left, top, right, bottom];
}

/**
 * Scrolls to the elements and outlines them, in place of earlier marks, until the person's own next input.
 * @param {Element[]} elements
 * @param {string} toolName
 */
export function markTouched(elements, toolName) {
  current?.remove();
  if (!elements.length) return;

  const outlines = elements.map(() => el('div', 'mark'));
  const badge = el('div', { className: 'badge', role: 'status' }, 'Agent: ' + toolName);
  const box = el('div', '', ...outlines, badge);
  const { raise, remove, signal } = (current = createLayer('marks', box, styles));
  let frame = 0;

  const draw = () => {
    const origin = box.getBoundingClientRect();
    const { offsetWidth } = box;
    const scale = offsetWidth / origin.width;
    frame = 0;
    badge.hidden = true;
    elements.map(visibleEdges).forEach(([left, top, right, bottom], i) => {
      const x = (left - origin.left) * scale;
      const y = (top - origin.top) * scale;
      const end = (right - origin.left) * scale + 4;
      place(outlines[i], { left: x, top: y, width: (right - left) * scale, height: (bottom - top) * scale });
      outlines[i].hidden = right <= left || bottom <= top || bottom < 0;
      if (badge.hidden && !outlines[i].hidden) {
        badge.hidden = false;
        const below = (bottom - origin.top) * scale + 6;
        const wouldCoverIt = y < BADGE_HEIGHT && below < 4 * BADGE_HEIGHT;
        // On the right half it grows leftwards, away from the edge and the drawer.
        place(badge, {
          left: Math.max(0, Math.min(x - 4, (x > offsetWidth / 2 ? Math.min(end, offsetWidth) : offsetWidth) - badge.offsetWidth)),
          top: wouldCoverIt ? below : Math.max(0, y - BADGE_HEIGHT),
        });
      }
    });
  };
  const redraw = () => (frame ||= requestAnimationFrame(draw));
  /** @param {Event} event */
  const clear = (event) => event.isTrusted && !/^webmcpd-/.test(/** @type {Element} */ (event.target).localName) && remove();

  // Adding the same listener or observer to a root again does nothing.
  const changes = new MutationObserver(redraw);
  signal.onabort = () => changes.disconnect();
  for (const element of elements) {
    for (let /** @type {ReturnType<parentOf>} */ node = element; node; node = parentOf(node)) {
      const root = node.getRootNode();
      changes.observe(root, { subtree: true, childList: true, attributes: true });
      listen(root, 'scroll load transitionend', redraw, signal);
      listen(node.ownerDocument, 'pointerdown keydown beforeinput', clear, signal);
    }
  }
  listen(/** @type {VisualViewport} */ (visualViewport), 'resize scroll', redraw, signal);

  reveal(elements[0]);
  raise();
  draw();
}

/**
 * Leaves the page still if the element is in view. Otherwise centres it, clear of sticky headers and our notices.
 * @param {Element} element
 */
function reveal(element) {
  const before = visibleEdges(element).join();
  element.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  if (visibleEdges(element).join() !== before && element.getBoundingClientRect().height < innerHeight / 2) {
    element.scrollIntoView({ block: 'center', behavior: 'instant' });
  }
}

/**
 * @param {HTMLElement} element
 * @param {Record<string, number>} pixels
 */
function place(element, pixels) {
  for (const side in pixels) element.style.setProperty(side, pixels[side] + 'px');
}

/**
 * Tells the person that a form waits for them. Resolves once the notice is shown.
 * @param {Element} form
 * @param {Element | undefined} button
 * @param {string[]} needs labels of the fields left for the person
 */
export async function markPrepared(form, button, needs) {
  (await import('./prepared.js')).showPrepared(form, button, needs);
}
