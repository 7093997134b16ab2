// Catches the requests that a script makes by giving an image, a script or a frame an address.
import { absolute, interceptor, nextTask, wants, wrap } from './hooks.js';
import { awaitFrame } from './windows.js';

const PLAIN_FILE = /^[^?]*\.(a?png|jpe?g|gif|webp|avif|svg|ico|m?js|html?)(\?(v|ver|_)?=?[\w.-]*)?$/i;
const TAGS = { img: 'HTMLImageElement', script: 'HTMLScriptElement', iframe: 'HTMLIFrameElement' };

/** @type {WeakMap<Element, unknown>} An address that waits must not replace a later one. */
const lastGiven = new WeakMap();

/** @type {(view: any, element: Element, value: unknown, set: () => void) => void} */
function setSource(view, element, value, set) {
  const url = absolute(value, view);
  const isImage = element.localName === 'img';
  lastGiven.set(element, value);
  if (PLAIN_FILE.test(url) || !wants('GET', isImage ? 'image' : 'fetch', url)) return set();
  const send = () => {
    if (lastGiven.get(element) !== value) return;
    if (element.localName === 'iframe') awaitFrame(element, url);
    set();
  };
  if (isImage) {
    // A script may put the image into the page after it has given it its address.
    interceptor.take({ kind: 'image', method: 'GET', url, element, body: nextTask().then(() => ''), send });
    return;
  }
  // Scripts and frames depend on the order of loading, so only one that may act is put off.
  /** @type {Outgoing} */
  const request = { kind: 'fetch', method: 'GET', url, body: '', send };
  if (interceptor.passesAtOnce(request)) send();
  else interceptor.take(request);
}

/** @param {any} view */
export function hookElements(view) {
  for (const name of Object.values(TAGS)) {
    const { prototype } = view[name];
    const property = /** @type {any} */ (Object.getOwnPropertyDescriptor(prototype, 'src'));
    wrap(property, 'set', (set, element, [value]) => setSource(view, element, value, () => set.call(element, value)));
    Object.defineProperty(prototype, 'src', property);
  }
  wrap(view.Element.prototype, 'setAttribute', (set, element, args) => {
    if (args[0] !== 'src' || !Object.hasOwn(TAGS, element.localName)) return set.apply(element, args);
    setSource(view, element, args[1], () => set.apply(element, args));
  });
}
