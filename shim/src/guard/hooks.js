// Catches what a window is about to send, so that it can be sent later, unchanged, or never.
import { host, invoke } from '../host.js';

/**
 * @typedef {object} Net
 * @property {(method: string, kind: Outgoing['kind'], url: string) => boolean} wants
 * @property {(request: Outgoing) => void} take
 * @property {(request: Omit<Outgoing, 'send'>) => boolean} stops decides at once about a request that cannot wait
 */

const hooked = new WeakSet();
/** @type {Net} */
let net;
let isSending = false;
/** @type {WeakMap<object, number>} Until when a window's next navigation is one that has been let through. */
const expected = new WeakMap();

/**
 * @template T
 * @param {() => T} send
 */
function unhooked(send) {
  isSending = true;
  try {
    return send();
  } finally {
    isSending = false;
  }
}

/** @type {Net['wants']} */
const wants = (method, kind, url) => !isSending && net.wants(method, kind, url);

/** @param {Iterable<[string, any]>} entries */
const encode = (entries) => String(new URLSearchParams([...entries].map(([name, value]) => [name, value.name ?? value])));

/** @type {(value: any) => string} */
const typeOf = (value) => Object.prototype.toString.call(value).slice(8, -1);

/**
 * Copies a body, which the page may change while it waits, and reads it as text.
 * @param {any} body
 * @returns {[any, Outgoing['body']]}
 */
function capture(body) {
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
  return [body, type === 'Blob' || type === 'File' ? body.slice(0, 1e6).text() : /Document$/.test(type) ? null : String(body ?? '')];
}

/**
 * @param {any} owner
 * @param {string} name
 * @param {(original: Function, self: any, args: any[]) => any} replacement
 */
export function wrap(owner, name, replacement) {
  owner[name] = new Proxy(owner[name], { apply: replacement });
}

/** @type {NonNullable<Host['onFetch']>} */
function onFetch(view, input, init, send) {
  const method = String(init?.method ?? input?.method ?? 'GET').toUpperCase();
  const url = absolute(input?.url ?? input, view);
  if (!wants(method, 'fetch', url)) return send(input, init);
  return new Promise((resolve, reject) => {
    const request = new host.builtins.Request(input?.url ? input : url, init);
    const isStream = typeOf(init?.body) === 'ReadableStream';
    net.take({
      kind: 'fetch', method, url, body: isStream ? null : init?.body ? capture(init.body)[1] : request.clone().text(),
      send() {
        const response = unhooked(() => send(request));
        resolve(response);
        return response.then(({ status }) => status || 200, () => 0);
      },
      drop: () => reject(new TypeError('Failed to fetch')),
    });
  });
}

/** @type {(url: any, view: any) => string} */
function absolute(url, view) {
  const link = view.document.createElementNS('http://www.w3.org/1999/xhtml', 'a');
  link.href = url;
  return link.href;
}

/** @param {any} view */
function hookScripts(view) {
  /** @type {WeakMap<object, {method: string, url: string, waits: boolean}>} */
  const opened = new WeakMap();
  const xhr = view.XMLHttpRequest.prototype;
  wrap(xhr, 'open', (open, self, args) => {
    opened.set(self, { method: String(args[0]).toUpperCase(), url: absolute(args[1], view), waits: args.length > 2 && !args[2] });
    return open.apply(self, args);
  });
  wrap(xhr, 'abort', (abort, self) => (opened.delete(self), abort.call(self)));
  wrap(xhr, 'send', (send, self, [body]) => {
    const how = opened.get(self);
    const { method = body == null ? 'GET' : 'POST', url = view.location.href, waits = false } = how ?? {};
    if (!wants(method, 'fetch', url)) return send.call(self, body);
    const [copy, text] = capture(body);
    /** @type {Omit<Outgoing, 'send'>} */
    const request = { kind: 'fetch', method, url, body: text };
    if (waits) {
      if (net.stops(request)) throw new DOMException('The request needs approval.', 'NetworkError');
      return send.call(self, body);
    }
    net.take({
      ...request,
      send: () => opened.get(self) !== how ? undefined : new Promise((resolve) => {
        self.addEventListener('loadend', () => resolve(self.status), { once: true });
        unhooked(() => send.call(self, copy));
      }),
      drop: () => ['error', 'loadend'].forEach((type) => self.dispatchEvent(new view.ProgressEvent(type))),
    });
  });

  /** @type {(owner: any, name: string, kind: Outgoing['kind'], urlOf: (self: any, args: any[]) => string, at: number) => void} */
  const hookOneWay = (owner, name, kind, urlOf, at) => wrap(owner, name, (send, self, args) => {
    const url = urlOf(self, args);
    if (!wants('POST', kind, url)) return send.apply(self, args);
    const [copy, body] = capture(args[at]);
    args[at] = copy;
    net.take({ kind, method: 'POST', url, body, send: () => void unhooked(() => send.apply(self, args)) });
    return true;
  });
  hookOneWay(view.Navigator.prototype, 'sendBeacon', 'beacon', (_, args) => absolute(args[0], view), 1);
  hookOneWay(view.WebSocket.prototype, 'send', 'socket', (socket) => socket.url.replace(/^ws/, 'http'), 0);
}

/**
 * Sends entries through a form of our own, so that the page's handlers do not run twice.
 * @param {any} view
 * @param {Record<string, string | null>} attributes
 * @param {FormData} entries
 */
function sendEntries(view, attributes, entries) {
  const form = view.document.createElementNS('http://www.w3.org/1999/xhtml', 'form');
  for (const name in attributes) if (attributes[name] !== null) form.setAttribute(name, attributes[name]);
  // In a closed root the page sees neither the form nor its events.
  const holder = view.document.createElementNS(form.namespaceURI, 'webmcpd-form');
  holder.attachShadow({ mode: 'closed' }).append(form);
  form.addEventListener('formdata', (/** @type {FormDataEvent} */ event) => entries.forEach((value, name) => event.formData.append(name, value)));
  view.document.documentElement.append(holder);
  expectNavigation(view, attributes.target);
  unhooked(() => form.submit());
  setTimeout(() => holder.remove(), 1000);
}

/** @type {(view: any, target?: string | null) => any} Returns the window that a target names, if it is in this tab. */
function windowOf(view, target) {
  target ||= view.document.querySelector('base[target]')?.target;
  if (!target || /^_(self|top|parent)$/i.test(target)) return view[target?.slice(1).toLowerCase() ?? 'self'] ?? view;
  /** @type {(from: any) => any} */
  const search = (from) => (from?.name === target ? from : [...(from?.document.querySelectorAll('iframe,frame') ?? [])]
    .map((frame) => search(frame.contentDocument?.defaultView)).find(Boolean));
  return search(window);
}

/** @type {(view: any, target?: string | null) => void} */
function expectNavigation(view, target) {
  expected.set(windowOf(view, target) ?? view, Date.now() + 1000);
}

/** @type {(view: any) => Promise<number> | undefined} Resolves when a frame has loaded its next document. */
const nextLoad = (view) => view?.frameElement &&
  new Promise((resolve) => view.frameElement.addEventListener('load', () => resolve(200), { once: true }));

/**
 * Offers a form's submission to the net, and reports whether it was taken.
 * @type {(view: any, form: HTMLFormElement, submitter: HTMLElement | null) => boolean}
 */
function takeForm(view, form, submitter) {
  /** @type {Record<string, string | null>} */
  const attributes = {};
  for (const name of ['action', 'method', 'enctype', 'target', 'accept-charset', 'rel']) {
    attributes[name] = submitter?.getAttribute('form' + name) ?? invoke(form, 'getAttribute', name);
  }
  const method = /^post$/i.test(attributes.method ?? '') ? 'POST' : 'GET';
  const action = attributes.action ? absolute(attributes.action, view) : view.location.href;
  if (/^dialog$/i.test(attributes.method ?? '') || action.startsWith('javascript:')) return false;
  if (!wants(method, 'form', action)) return (expectNavigation(view, attributes.target), false);
  /** @type {FormData} */
  let entries;
  const target = windowOf(view, attributes.target);
  /** @type {Outgoing} */
  const request = {
    kind: 'form', method, url: action, body: '', form, submitter, leaves: target === window,
    refresh() {
      entries = new host.builtins.FormData(form, submitter);
      if (method === 'POST') request.body = encode(entries);
      else request.url = action.replace(/[?#].*|$/, () => '?' + encodeQuery(view, entries));
    },
    send: () => (sendEntries(view, { ...attributes, action }, entries), nextLoad(target)),
  };
  request.refresh?.();
  net.take(request);
  return true;
}

/**
 * Writes a query as the form would, in its page's charset: links are encoded by the same rule.
 * @type {(view: any, entries: FormData) => string}
 */
function encodeQuery(view, entries) {
  const escape = (/** @type {any} */ text) => String(text.name ?? text).replace(/[\0-\x7f]+/g, (ascii) => encode([['', ascii]]).slice(1));
  return absolute('?' + [...entries].map((entry) => entry.map(escape).join('=')).join('&'), view).replace(/^[^?]*\?/, '');
}

/** @param {any} view */
function hookNavigation(view) {
  /** @param {SubmitEvent} event */
  const onSubmit = (event) => {
    if (event.isTrusted && !event.defaultPrevented && takeForm(view, /** @type {any} */ (event.target), event.submitter)) event.preventDefault();
  };
  // Added anew for each event, so that every handler of the page runs first, even one that stops propagation.
  view.addEventListener('submit', (/** @type {SubmitEvent} */ event) => {
    const control = new AbortController();
    for (const stop of event.composedPath()) {
      stop.addEventListener('submit', (seen) => seen === event && (stop === view || event.cancelBubble) && onSubmit(event), control);
    }
    setTimeout(() => control.abort());
  }, true);
  wrap(view.HTMLFormElement.prototype, 'submit', (submit, form) => (isSending || !takeForm(view, form, null) ? submit.call(form) : undefined));

  view.navigation?.addEventListener('navigate', (/** @type {any} */ event) => {
    const { destination: { url, sameDocument }, formData, navigationType, sourceElement: source } = event;
    const method = formData ? 'POST' : 'GET';
    if (sameDocument || !event.cancelable || event.userInitiated || navigationType === 'traverse') return;
    if (Date.now() < (expected.get(view) ?? 0)) return void expected.delete(view);
    if (!wants(method, 'navigation', url)) return;
    event.preventDefault();
    const form = source?.form ?? (source?.localName === 'form' ? source : undefined);
    net.take({
      kind: 'navigation', method, url, form, body: formData ? encode(formData) : '',
      leaves: view === window && event.downloadRequest === null && /^http/.test(url),
      send() {
        const loaded = nextLoad(view);
        expectNavigation(view, '_self');
        if (formData) sendEntries(view, { method, action: url, target: '_self', enctype: form ? invoke(form, 'getAttribute', 'enctype') : null }, formData);
        else if (navigationType === 'reload') view.location.reload();
        else if (navigationType === 'replace') view.location.replace(url);
        else follow(view, url, source, event.downloadRequest);
        return loaded;
      },
    });
  });
}

/** @type {(view: any, href: string, source: any, download: string | null) => void} */
function follow(view, href, source, download) {
  Object.assign(view.document.createElementNS('http://www.w3.org/1999/xhtml', 'a'),
    { href, target: '_self', rel: source?.rel ?? '', referrerPolicy: source?.referrerPolicy ?? '' }, download !== null && { download }).click();
}

/**
 * Hooks a document's window once, and reports whether this was the first time.
 * @param {Document} doc
 * @param {Net} given
 */
export function hook(doc, given) {
  net = given;
  host.onFetch = onFetch;
  if (hooked.has(doc) || !doc.defaultView) return false;
  hooked.add(doc);
  hookScripts(doc.defaultView);
  hookNavigation(doc.defaultView);
  return true;
}
