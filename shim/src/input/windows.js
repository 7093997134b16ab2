// An agent's tools stay in their tab, so a link that would open another is followed in this one.
import { windowOf } from '../guard/navigation.js';

/**
 * Returns what ends the watch.
 * @param {any} link
 * @param {string} [url] where it leads, if it is a link
 */
export function keepInThisTab(link, url) {
  const watch = new AbortController();
  const view = link.ownerDocument.defaultView;
  const opensWindow = url?.startsWith(location.origin + '/') && !link.hasAttribute('download') && !windowOf(view, link.getAttribute('target'));
  if (opensWindow) {
    const target = link.getAttribute('target');
    const restore = () => (target === null ? link.removeAttribute('target') : link.setAttribute('target', target));
    // The browser reads the target after the handlers have run, wherever they stop the event.
    view.addEventListener('click', () => link.setAttribute('target', view === window ? '_self' : '_top'), { capture: true, signal: watch.signal });
    watch.signal.addEventListener('abort', restore);
  }
  return () => watch.abort();
}
