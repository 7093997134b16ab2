// GETs an address that the gate allowed, with the visitor's cookies, for the engine to read.
import { host } from './host.js';
import { styleRules } from './looks.js';

const LARGEST = 8e6, PATIENCE = 20000, MOST_RULES = 3000;
const VISIBILITY = ['display', 'visibility', 'left', 'clip', 'clip-path'];

/** @returns {string[]} The rules of this page's stylesheets that bear on visibility, since a fetched page comes without its sheets. */
function visibilityRules() {
  return styleRules().flatMap(({ style, selectorText }) => {
    const declarations = VISIBILITY.filter((name) => style.getPropertyValue(name))
      .map((name) => `${name}:${style.getPropertyValue(name)}${style.getPropertyPriority(name) && '!important'}`);
    return declarations.length && !selectorText.includes('::') ? `${selectorText}{${declarations.join(';')}}` : [];
  }).slice(0, MOST_RULES);
}

/**
 * Resolves to synth.Fetched with the body as one character a byte, or to undefined if there was no answer.
 * @param {string} url
 * @returns {Promise<{url: string, body: string} | undefined>}
 */
export async function fetchForEngine(url) {
  try {
    const response = await host.builtins.fetch(url, {
      mode: 'same-origin', signal: AbortSignal.timeout(PATIENCE), headers: { Accept: 'text/html,application/json;q=0.9,*/*;q=0.8' },
    });
    const reader = /** @type {ReadableStream<Uint8Array>} */ (response.body).getReader();
    let body = '';
    for (let part; !(part = await reader.read()).done;) {
      for (let at = 0; at < part.value.length; at += 8192) body += String.fromCharCode(...part.value.subarray(at, at + 8192));
      if (body.length > LARGEST) return void reader.cancel();
    }
    const fetched = { url: response.url, status: response.status, contentType: response.headers.get('Content-Type'), hiding: visibilityRules() };
    return { ...fetched, body };
  } catch {
    return undefined;
  }
}
