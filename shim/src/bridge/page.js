// What our own pages share. They have no boot script.
import { setHost } from '../host.js';

/** @type {(id: string) => any} */
export const part = (id) => document.getElementById(id);

export function useOwnPage() {
  setHost(/** @type {any} */ ({ stringify: JSON.stringify, parse: JSON.parse, builtins: { URL, fetch: fetch.bind(window) } }));
}
