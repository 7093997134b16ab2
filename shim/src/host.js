// What the boot script handed over, for every module to use.

/** @type {Host} */
export let host;

/** @param {Host} given */
export function setHost(given) {
  host = given;
}

/**
 * Reads or writes what must outlive a navigation. Without storage, nothing is remembered.
 * @param {string} key
 * @param {unknown} [value]
 * @returns {any}
 */
export function session(key, value) {
  try {
    if (value === undefined) return host.parse(sessionStorage.getItem('webmcpd:' + key) ?? 'null');
    sessionStorage.setItem('webmcpd:' + key, host.stringify(value));
  } catch {
    return null;
  }
}

/** @type {(status: string, message: string) => Result} */
export const failure = (status, message) => ({ status, isError: true, message });

/**
 * Calls a method of Element, which a form's fields may hide by their names.
 * @param {Element} element
 * @param {string} method
 * @param {unknown[]} args
 * @returns {any}
 */
export const invoke = (element, method, ...args) => /** @type {any} */ (Element.prototype)[method].apply(element, args);
