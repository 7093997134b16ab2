// Frames and new windows. An agent's tools stay in their tab, so a new window is followed there or else reported.
import { askProxy } from '../answers.js';
import { watching } from './attribution.js';
import { absolute, interceptor, later, wants, wrap } from './hooks.js';

/** How many milliseconds a result waits to learn what came to a new window or frame. */
const WINDOW_PATIENCE = 3000;

/** @type {(url: string) => boolean} */
const isOnSite = (url) => url.startsWith(location.origin + '/');

/** @type {(view: any) => string} Returns the target that names this tab's page. */
export const thisTab = (view) => (view === window ? '_self' : '_top');

/** @type {(view: any, target?: string | null) => any} Returns the window that a target names, if it is in this tab. */
export function windowOf(view, target) {
  target ||= view.document.querySelector('base[target]')?.target;
  if (!target || /^_(self|top|parent)$/i.test(target)) return view[target?.slice(1).toLowerCase() ?? 'self'] ?? view;
  /** @type {(frame: any) => any} Of another origin's frame only the element can be looked at. */
  const searchFrame = (frame) => (frame.contentDocument ? search(frame.contentWindow) : frame.name === target && { frameElement: frame });
  /** @type {(from: any) => any} */
  const search = (from) => (from.name === target ? from : [...from.document.querySelectorAll('iframe,frame')].map(searchFrame).find(Boolean));
  return search(window);
}

/**
 * A form that is sent at once cancels the loading of a new frame's blank page. While the form is held, that page
 * does load, and the site would take it for the answer.
 * @param {any} view
 */
export function hideBlankLoad(view) {
  const frame = view !== window && view?.frameElement;
  if (!frame) return;
  const watch = new AbortController();
  frame.getRootNode().addEventListener('load', (/** @type {Event} */ event) => {
    if (event.target !== frame) return;
    if (/^(about|javascript):/.test(frame.contentDocument?.URL)) event.stopImmediatePropagation();
    else watch.abort();
  }, { capture: true, signal: watch.signal });
}

/**
 * Must be called before the request is sent. Resolves once a frame has loaded its next document, or the request has ended without one.
 * @type {(frame: Element, url: string, watch?: AbortController) => Promise<number>}
 */
function nextLoad(frame, url, watch = new AbortController()) {
  const { signal } = watch;
  return new Promise((resolve) => {
    signal.addEventListener('abort', () => resolve(200));
    frame.addEventListener('load', () => watch.abort(), { signal });
    askProxy(url, '', '', signal).then((answer) => answer && watch.abort());
  });
}

/** @type {(view: any, url: string, send: () => void) => Promise<number> | undefined} */
export function sendToFrame(view, url, send) {
  const loaded = view !== window && view.frameElement ? nextLoad(view.frameElement, url) : undefined;
  send();
  return loaded;
}

/** @type {(frame: any, url: string, watch?: AbortController) => void} Has the result wait for a page or a download that is about to go to a frame. */
export function awaitFrame(frame, url, watch) {
  if (isOnSite(url) && frame.loading !== 'lazy') watching()?.waitFor(Promise.race([nextLoad(frame, url, watch), later(WINDOW_PATIENCE)]));
}

/** @type {(url: string, isBlocked: boolean) => void} */
export function noteWindow(url, isBlocked) {
  const capture = watching();
  if (capture) capture.outcome.window = { url, isBlocked };
}

/** @param {any} view */
export function hookOpen(view) {
  // The page needs its new window at once. One that may not open is null, as under a popup blocker.
  wrap(view, 'open', (open, self, args) => {
    const [address, target, features = ''] = args;
    const url = address ? absolute(address, view) : '';
    if (windowOf(view, String(target || '_blank'))) return open.apply(self, args);
    let opened = null;
    const send = () => {
      const mayOpen = navigator.userActivation?.isActive ?? true;
      // A small window is usually a picker, which needs this page to stay.
      const isFollowed = !mayOpen && watching() && isOnSite(url) && !/width|height|popup/i.test(features);
      if (isFollowed) {
        location.assign(url);
        return 200;
      }
      const given = new AbortController();
      watching()?.waitFor(Promise.race([askProxy(url, 'window', '', given.signal), later(WINDOW_PATIENCE)]));
      opened = open.apply(self, args);
      const isBlocked = !opened && !(mayOpen && /noopener|noreferrer/i.test(features));
      if (isBlocked) given.abort();
      noteWindow(url, isBlocked);
      return 200;
    };
    if (/^http/.test(url) && wants('GET', 'navigation', url)) interceptor.sendAtOnce({ kind: 'navigation', method: 'GET', url, body: '' }, send);
    else send();
    return opened;
  });
}

/**
 * Has the site's links open in this tab, until the returned function is called.
 * @param {any} view
 */
export function keepLinksInThisTab(view) {
  /** @type {(() => void)[]} */
  const afterwards = [];
  /** @param {any} event */
  const onClick = (event) => {
    const link = event.composedPath().find((/** @type {any} */ stop) => /^(a|area)$/.test(stop.localName) && stop.hasAttribute('href'));
    const target = link?.getAttribute('target');
    if (!link || event.isTrusted) return;
    const url = absolute(link.getAttribute('href'), view);
    const named = windowOf(view, target);
    // A frame that is still empty does not announce its navigations.
    if (named?.frameElement?.contentDocument?.URL === 'about:blank') {
      const watch = new AbortController();
      awaitFrame(named.frameElement, url, watch);
      afterwards.push(() => event.defaultPrevented && watch.abort());
    }
    if (named) return;
    const isSaved = link.hasAttribute('download') && /^(blob|data):/.test(url);
    if (!isOnSite(url) && !isSaved) return void afterwards.push(() => event.defaultPrevented || !/^http/.test(url) || noteWindow(url, false));
    // The browser reads the target after the handlers have run.
    link.setAttribute('target', thisTab(view));
    afterwards.push(() => (target === null ? link.removeAttribute('target') : link.setAttribute('target', target)));
  };
  view.addEventListener('click', onClick, true);
  return () => {
    view.removeEventListener('click', onClick, true);
    for (const finish of afterwards) finish();
  };
}
