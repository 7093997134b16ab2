// Keeps a copy of the browser's storage from before an agent acted, to put it back if the person declines.
import { wrap } from './hooks.js';

/** Our own keys stay, and so does a login that was renewed meanwhile. */
const KEPT = /^webmcpd|token|jwt|oauth|oidc|msal|\bauth\b/i;

/** @type {[Storage, Record<string, string>][] | undefined} */
let copies;
let hasWrittenDatabase = false;

/** Takes a copy, unless there is one from an earlier action that nobody has approved. */
export function copyStorage() {
  if (copies) return;
  hasWrittenDatabase = false;
  try {
    copies = [localStorage, sessionStorage].map((storage) => [storage, { ...storage }]);
  } catch {
    copies = [];
  }
}

/** What storage holds now is the person's, or has their approval. */
export function forgetStorage() {
  copies = undefined;
}

/** Reports whether storage can be made as it was. */
export const canRestoreStorage = () => !!copies && !hasWrittenDatabase;

/** Puts storage back, and reports whether it had changed. */
export function restoreStorage() {
  let hasChanged = hasWrittenDatabase;
  for (const [storage, copy] of copies ?? []) {
    for (const key of Object.keys({ ...copy, ...storage })) {
      if (KEPT.test(key) || storage.getItem(key) === (copy[key] ?? null)) continue;
      hasChanged = true;
      if (key in copy) storage.setItem(key, copy[key]);
      else storage.removeItem(key);
    }
  }
  return hasChanged;
}

/** @param {any} view */
export function watchStorage(view) {
  // Another tab's writes are not the agent's.
  view.addEventListener('storage', (/** @type {StorageEvent} */ { storageArea, key, newValue }) => {
    const copy = copies?.find(([storage]) => storage === storageArea)?.[1];
    if (!copy || key === null || view !== window) return;
    if (newValue === null) delete copy[key];
    else copy[key] = newValue;
  });
  for (const name of ['add', 'put', 'delete', 'clear']) {
    wrap(view.IDBObjectStore.prototype, name, (write, store, args) => {
      hasWrittenDatabase = true;
      return write.apply(store, args);
    });
  }
}
