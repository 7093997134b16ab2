// A worker's requests cannot be held, so the messages that could make it write are held in their place.
import { host } from '../host.js';
import { absolute, interceptor, unhooked, wants, wrap } from './hooks.js';

const WRITES = /new WebSocket\(|\.sendBeacon\(|["'`](POST|PUT|PATCH|DELETE)["'`]|(method\s*:\s*|\.open\()["'`](post|put|patch|delete)/;
const SENDS = /\bfetch\b|XMLHttpRequest|\bimport(Scripts)?\b/;
/** A larger script is a library, such as a code editor's, which fetches its own parts. */
const LARGEST_RELAY = 20000;

/** @type {Record<string, Promise<boolean>>} */
const checks = Object.create(null);
/** @type {Record<string, boolean>} */
const onlyComputes = Object.create(null);

/** @type {(url: string) => Promise<boolean>} One whose script cannot be read may write. */
async function mayWrite(url) {
  try {
    const response = await host.builtins.fetch(url);
    const script = await response.text();
    onlyComputes[url] = response.ok && !WRITES.test(script) && (script.length > LARGEST_RELAY || !SENDS.test(script));
  } catch {
    // It may write.
  }
  return !onlyComputes[url];
}

/** @type {(message: unknown) => string} */
function textOf(message) {
  try {
    return typeof message === 'string' ? message : host.stringify(message) ?? '';
  } catch {
    return '(data)';
  }
}

/** @param {any} view */
export function hookWorkers(view) {
  for (const kind of [view.Worker, view.ServiceWorker, view.MessagePort].filter(Boolean)) {
    wrap(kind.prototype, 'postMessage', (post, worker, args) => {
      const isOtherPort = kind === view.MessagePort && !host.past.workers.has(worker);
      if (isOtherPort) return post.apply(worker, args);
      const script = absolute(host.past.workers.get(worker) ?? worker.scriptURL ?? 'about:blank', view);
      const url = script.startsWith(location.origin + '/') ? script : location.origin + '/';
      if (onlyComputes[script] || !wants('POST', 'worker', url)) return post.apply(worker, args);
      const text = textOf(args[0]);
      /** @type {Outgoing} */
      const request = {
        kind: 'worker', method: 'POST', url,
        body: (checks[script] ??= mayWrite(script)).then((isWriter) => {
          request.isHarmless = !isWriter;
          return text;
        }),
        send: () => void unhooked(() => post.apply(worker, args)),
      };
      interceptor.take(request);
    });
  }
}
