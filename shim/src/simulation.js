// Tells everybody who sees the site under --simulate that it is not for real.
import { host, setHost } from './host.js';
import { isWithheld, wasPassword } from './secrets.js';
import { showNotice } from './ui/notice.js';

/**
 * The proxy sees only a request's names, and a field called "f2" may be a password.
 * It takes this cookie off again, and uses it to know a login and to keep secrets off its page.
 * @param {Event} event
 */
function nameSecretFields(event) {
  const marked = new URLSearchParams();
  const { get } = /** @type {any} */ (Object.getOwnPropertyDescriptor(HTMLFormElement.prototype, 'elements'));
  for (const field of get.call(event.target)) {
    if (field.name && field.value && field.type !== 'file' && isWithheld(field)) marked.append(wasPassword(field) ? 'password' : 'other', field.name);
  }
  if (marked.size) document.cookie = `webmcpd-secret-fields=${marked}; path=/; max-age=10; samesite=strict`;
}

let firstInputAt = Infinity;

/** @param {Event} event */
function noteInput(event) {
  if (event.isTrusted) firstInputAt = Math.min(firstInputAt, event.timeStamp);
}

/**
 * A site's script may swallow the failure, and leave the person wondering. What a page
 * sends by itself as it loads gets no notice, which would only cover what they are about to click.
 * @param {PerformanceObserverEntryList} list
 */
function announceStopped(list) {
  for (const entry of /** @type {PerformanceResourceTiming[]} */ (list.getEntries())) {
    if (entry.startTime >= firstInputAt && entry.serverTiming?.some((timing) => timing.name === 'webmcpd-simulated')) {
      showNotice({ id: 'simulated', title: 'Not sent', text: `The simulation stopped a request to ${new host.builtins.URL(entry.name).pathname}` });
    }
  }
}

/** @param {Host} given */
export function resume(given) {
  setHost(given);
  addEventListener('formdata', nameSecretFields, true);
  for (const type of ['pointerdown', 'keydown']) addEventListener(type, noteInput, true);
  new PerformanceObserver(announceStopped).observe({ type: 'resource' });
  showNotice({ id: 'simulation', banner: true, text: 'Simulation: nothing that would change this site is sent, by an agent or by you.' });
}
