// Catches form submissions and navigations, and repeats them once they may go.
import { askProxy } from '../answers.js';
import { keepLocalFile } from '../download.js';
import { host, invoke } from '../host.js';
import { watching } from './attribution.js';
import { absolute, create, encode, interceptor, unhooked, wants } from './hooks.js';
import { hideBlankLoad, hookOpen, noteWindow, sendToFrame, thisTab, windowOf } from './windows.js';

/** @type {WeakMap<object, number>} Until when a window's next navigation is one that has been let through. */
const expected = new WeakMap();

/**
 * Sends entries through a form of our own, so that the page's handlers do not run twice.
 * @param {any} view
 * @param {Record<string, string | null>} attributes
 * @param {FormData} entries
 */
function sendEntries(view, attributes, entries) {
  const form = create(view, 'form');
  for (const name in attributes) if (attributes[name] !== null) form.setAttribute(name, attributes[name]);
  // In a closed root the page sees neither the form nor its events.
  const holder = create(view, 'webmcpd-form');
  holder.attachShadow({ mode: 'closed' }).append(form);
  form.addEventListener('formdata', (/** @type {FormDataEvent} */ event) => entries.forEach((value, name) => event.formData.append(name, value)));
  view.document.documentElement.append(holder);
  unhooked(() => form.submit());
  setTimeout(() => holder.remove(), 1000);
}

/** @type {(view: any, target?: string | null) => void} */
function expectNavigation(view, target) {
  const named = windowOf(view, target);
  if (named) expected.set(named, Date.now() + 1000);
}

/**
 * Offers a form's submission to the interceptor, and reports whether it was taken.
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
  if (!wants(method, 'form', action)) {
    expectNavigation(view, attributes.target);
    return false;
  }
  /** @type {FormData} */
  let entries;
  // Without a person's click the browser would block a new window, and nothing would be sent.
  const isFollowed = action.startsWith(location.origin + '/') && (method === 'GET' || !navigator.userActivation?.isActive);
  if (isFollowed && !windowOf(view, attributes.target)) attributes.target = thisTab(view);
  const target = windowOf(view, attributes.target);
  hideBlankLoad(target);
  /** @type {Outgoing} */
  const request = {
    kind: 'form', method, url: action, body: '', form, submitter, leaves: target === window,
    refresh() {
      entries = new host.builtins.FormData(form, submitter);
      if (method === 'POST') request.body = encode(entries);
      else request.url = action.replace(/[?#].*|$/, () => '?' + encodeQuery(view, entries));
    },
    send() {
      const send = () => sendEntries(view, { ...attributes, action }, entries);
      if (target) return sendToFrame(target, request.url, send);
      const answer = askProxy(request.url, 'window');
      send();
      noteWindow(request.url, false);
      return answer.then((given) => given?.status ?? 200);
    },
  };
  request.refresh?.();
  interceptor.take(request);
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

/**
 * @param {any} view
 * @param {any} root the window or one of its shadow roots
 */
export function hookSubmissions(view, root) {
  /** @param {SubmitEvent} event */
  const onSubmit = (event) => {
    if (!event.isTrusted || event.defaultPrevented) return;
    const isTaken = takeForm(view, /** @type {any} */ (event.target), event.submitter);
    if (isTaken) event.preventDefault();
  };
  // Added anew for each event, so that every handler of the page runs first, even one that stops propagation.
  root.addEventListener('submit', (/** @type {SubmitEvent} */ event) => {
    const control = new AbortController();
    for (const stop of event.composedPath()) {
      stop.addEventListener('submit', (seen) => {
        const isLastStop = stop === root || event.cancelBubble;
        if (seen === event && isLastStop) onSubmit(event);
      }, control);
    }
    setTimeout(() => control.abort());
  }, true);
}

/** @param {any} view */
export function hookNavigation(view) {
  hookSubmissions(view, view);
  host.hooks.submit = (submit, form) => (takeForm(form.ownerDocument.defaultView, form, null) ? undefined : submit.call(form));
  hookOpen(view);

  view.navigation?.addEventListener('navigate', (/** @type {any} */ event) => {
    const { destination: { url, sameDocument }, formData, navigationType, sourceElement: source } = event;
    const method = formData ? 'POST' : 'GET';
    const { downloadRequest: fileName } = event;
    // Saving what the page already holds sends nothing.
    if (fileName !== null && /^(blob|data):/.test(url)) return void watching()?.waitFor(keepLocalFile(url, fileName));
    if (sameDocument || !event.cancelable || event.userInitiated || navigationType === 'traverse') return;
    if (Date.now() < (expected.get(view) ?? 0)) return void expected.delete(view);
    if (!wants(method, 'navigation', url)) return;
    event.preventDefault();
    const form = source?.form ?? (source?.localName === 'form' ? source : undefined);
    const repeat = () => {
      expectNavigation(view, '_self');
      if (formData) sendEntries(view, { method, action: url, target: '_self', enctype: form ? invoke(form, 'getAttribute', 'enctype') : null }, formData);
      else if (navigationType === 'reload') view.location.reload();
      else if (navigationType === 'replace') view.location.replace(url);
      else follow(view, url, source, fileName);
    };
    interceptor.take({
      kind: 'navigation', method, url, form, body: formData ? encode(formData) : '',
      leaves: view === window && fileName === null && /^http/.test(url),
      send() {
        if (fileName === null) return sendToFrame(view, url, repeat);
        const answer = askProxy(url, 'disk', fileName);
        repeat();
        return answer.then((given) => given?.status ?? 200);
      },
    });
  });
}

/** @type {(view: any, href: string, source: any, download: string | null) => void} */
function follow(view, href, source, download) {
  Object.assign(create(view, 'a'),
    { href, target: '_self', rel: source?.rel ?? '', referrerPolicy: source?.referrerPolicy ?? '' }, download !== null && { download }).click();
}
