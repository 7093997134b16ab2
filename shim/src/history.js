// Where this tab has been, and the way back.
import { session } from './host.js';

/** @type {any} */
const { navigation } = window;

/** Returns the entry before the present one. After going back, that is the one before the page that was opened again. */
function previousEntry() {
  const current = navigation?.currentEntry, back = session('back');
  const standsFor = back && back.url === location.href && back.at === current?.index ? back.index : current?.index;
  return navigation?.entries().findLast((/** @type {any} */ entry) => entry.index < standsFor && entry.url !== location.href);
}

/** @type {(mask: (text: string) => string) => object} Returns the members of synth.Call that hold the tab's memory. */
export function describeMemory(mask) {
  const visited = (navigation?.entries() ?? []).map((/** @type {any} */ entry) => mask(entry.url ?? ''));
  const referrer = document.referrer.startsWith(location.origin + '/') && !navigation ? document.referrer : '';
  return { memory: { places: session('places') ?? [], visited, previous: mask(previousEntry()?.url ?? referrer) } };
}

/**
 * Opens an address. Going back to another document opens its address anew, since the browser's own way could send a form again.
 * @param {Act} act
 */
export function open({ how, url = '' }) {
  const entry = how === 'back' && previousEntry();
  if (entry?.sameDocument) return void navigation.traverseTo(entry.key);
  if (entry) session('back', { url, index: entry.index, at: navigation.currentEntry.index + 1 });
  location.assign(url);
}
