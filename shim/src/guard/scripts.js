// Catches what scripts send, so that it can be sent later, unchanged, or never.
import { host } from '../host.js';
import { absolute, encode, interceptor, LARGEST_BODY, unhooked, wants, wrap } from './hooks.js';

/** @type {(value: any) => string} */
const typeOf = (value) => Object.prototype.toString.call(value).slice(8, -1);

/**
 * Copies a body, which the page may change while it waits, and reads it as text.
 * @param {any} body
 * @returns {[any, Outgoing['body']]}
 */
function copyBody(body) {
  const type = typeOf(body);
  if (type === 'FormData' || type === 'URLSearchParams') {
    const copy = new body.constructor();
    for (const [name, value] of body) copy.append(name, value);
    return [copy, encode(copy)];
  }
  if (type === 'ArrayBuffer' || ArrayBuffer.isView(body)) {
    const copy = structuredClone(body);
    return [copy, new TextDecoder().decode(copy)];
  }
  // A character takes at most three bytes, so a Blob that is cut here still reads as too long.
  if (type === 'Blob' || type === 'File') return [body, body.slice(0, 4 * LARGEST_BODY).text()];
  if (type === 'ReadableStream' || type.endsWith('Document')) return [body, null];
  return [body, String(body ?? '')];
}

/** @type {Host['hooks'][string]} */
function onFetch(original, _, args, view) {
  const [input, init] = args;
  /** @type {(...args: any[]) => Promise<Response>} */
  const send = original.bind(view);
  const method = String(init?.method ?? input?.method ?? 'GET').toUpperCase();
  const url = absolute(input?.url ?? input, view);
  if (!wants(method, 'fetch', url)) return send(...args);
  return new Promise((resolve, reject) => {
    const request = new host.builtins.Request(input?.url ? input : url, init);
    // Boot notes a body only if it is given as text.
    const text = typeof init?.body === 'string' ? init.body : undefined;
    interceptor.take({
      kind: 'fetch', method, url, body: init?.body ? copyBody(init.body)[1] : request.clone().text(),
      send() {
        const response = unhooked(() => send(request, text ? { body: text, referrer: request.referrer, referrerPolicy: request.referrerPolicy } : undefined));
        resolve(response);
        return response.then(({ status }) => status || 200, () => 0);
      },
      drop: () => reject(new TypeError('Failed to fetch')),
    });
  });
}

/** @param {any} view */
export function hookScripts(view) {
  /** @type {WeakMap<object, {method: string, url: string, waits: boolean}>} */
  const opened = new WeakMap();
  const xhr = view.XMLHttpRequest.prototype;
  wrap(xhr, 'open', (open, self, args) => {
    opened.set(self, { method: String(args[0]).toUpperCase(), url: absolute(args[1], view), waits: args.length > 2 && !args[2] });
    return open.apply(self, args);
  });
  wrap(xhr, 'abort', (abort, self) => {
    opened.delete(self);
    return abort.call(self);
  });
  wrap(xhr, 'send', (send, self, [body]) => {
    const how = opened.get(self);
    const { method = body == null ? 'GET' : 'POST', url = view.location.href, waits = false } = how ?? {};
    if (!wants(method, 'fetch', url)) return send.call(self, body);
    const [copy, text] = copyBody(body);
    /** @type {Omit<Outgoing, 'send'>} */
    const request = { kind: 'fetch', method, url, body: text };
    if (waits) {
      const wasSent = interceptor.sendAtOnce(request, () => {
        send.call(self, body);
        return self.status;
      });
      if (wasSent) return;
      throw new DOMException('The request needs approval.', 'NetworkError');
    }
    interceptor.take({
      ...request,
      send: () => opened.get(self) !== how ? undefined : new Promise((resolve) => {
        self.addEventListener('loadend', () => resolve(self.status), { once: true });
        unhooked(() => send.call(self, copy));
      }),
      drop: () => ['error', 'loadend'].forEach((type) => self.dispatchEvent(new view.ProgressEvent(type))),
    });
  });
  wrap(view.WebSocket.prototype, 'send', (send, socket, args) => sendOneWay('socket', socket.url.replace(/^ws/, 'http'), args, 0, send.bind(socket)));
  wrap(view.RTCDataChannel?.prototype ?? { send() {} }, 'send', (send, channel, args) => sendOneWay('socket', view.location.href, args, 0, send.bind(channel)));
  host.hooks.fetch = onFetch;
  host.hooks.sendBeacon = (send, self, args, from) => sendOneWay('beacon', absolute(args[0], from), args, 1, send.bind(self));
}

/** @type {(kind: Outgoing['kind'], url: string, args: any[], bodyAt: number, send: Function) => unknown} */
function sendOneWay(kind, url, args, bodyAt, send) {
  if (!wants('POST', kind, url)) return send(...args);
  const [copy, body] = copyBody(args[bodyAt]);
  args[bodyAt] = copy;
  interceptor.take({ kind, method: 'POST', url, body, send: () => void unhooked(() => send(...args)) });
  return true;
}
