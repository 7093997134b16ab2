// What every piece of our interface stands on: a closed shadow root that the
// site cannot style, holding a box that covers what the person sees of the page.
import baseStyles from './layer.css.js';
import palette from './palette.css.js';

/** @typedef {Node | string | false | undefined} Child */

/**
 * Makes an element. Strings become text, never markup; absent children are skipped.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> | string} [properties] properties, or just a class name
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === 'string' ? { className: properties } : properties);
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * Adds one capturing listener for each of the space-separated event types, until the signal aborts.
 * @param {EventTarget} target
 * @param {string} types
 * @param {(event: any) => void} listener
 * @param {AbortSignal} signal
 */
export function listen(target, types, listener, signal) {
  for (const type of types.split(' ')) target.addEventListener(type, listener, { capture: true, signal });
}

/**
 * @typedef {object} Layer
 * @property {HTMLElement} host
 * @property {() => void} raise attaches the layer if need be, and puts it above all else
 * @property {() => void} remove
 * @property {AbortSignal} signal aborts when the layer is removed
 */

/**
 * Puts the box into a new <webmcpd-name> host. A dialog is shown as a modal, anything else as a popover.
 * @param {string} name
 * @param {HTMLElement & Partial<HTMLDialogElement>} box
 * @param {string} styles
 * @returns {Layer}
 */
export function createLayer(name, box, styles) {
  const host = document.createElement('webmcpd-' + name);
  const root = host.attachShadow({ mode: 'closed' });
  const sheet = new CSSStyleSheet();
  const life = new AbortController();
  const view = /** @type {VisualViewport} */ (visualViewport);
  const largestScale = Math.max(1, view.scale);

  // Undoes the site's zoom, and the shrinking of a desktop page on a phone.
  // A person who pinches in further wants to magnify us too.
  const fit = () => {
    const zoom = host.currentCSSZoom || 1;
    if (view.scale > largestScale) return;
    Object.assign(box.style, {
      left: view.offsetLeft / zoom + 'px',
      top: view.offsetTop / zoom + 'px',
      width: view.width * view.scale + 'px',
      height: view.height * view.scale + 'px',
      scale: 1 / view.scale / zoom,
    });
  };

  sheet.replaceSync(palette + baseStyles + styles);
  root.adoptedStyleSheets = [sheet];
  root.append(Object.assign(box, { className: 'layer', lang: 'en' }));
  listen(view, 'resize scroll', fit, life.signal);

  return {
    host,
    signal: life.signal,
    raise() {
      box.close?.();
      // Not under the body: a frameset does not render it there, and sites replace their bodies.
      document.documentElement.append(host);
      fit();
      if (box.showModal) return box.showModal();
      box.popover = 'manual';
      box.showPopover();
    },
    remove() {
      life.abort();
      box.close?.();
      host.parentNode?.removeChild(host);
    },
  };
}
