// Waits for a page to answer what was done to one of its fields.

/** Long enough for a debounce or an animation. */
export const PATIENCE_MS = 1200;
const LONGEST_LOAD_MS = 8000;
const POLL_MS = 40;

/** What a fill and its drivers tell each other about the page's requests. */
export const network = {
  isLoading: () => false,
  /** The person is deciding about one. */
  isAsking: () => false,
  /** A driver needs the answer to a search, whichever method asks for it. */
  isSearching: false,
};

/** @type {(element: Element, check: () => void) => MutationObserver} */
function observe(element, check) {
  const observer = new MutationObserver(check);
  for (const root of [element.getRootNode(), element.ownerDocument]) {
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  }
  return observer;
}

/** @type {(element: Element) => Promise<boolean>} Reports whether the page around an element changed before patience ran out. */
export async function waitForChange(element) {
  let hasChanged = false;
  const observer = observe(element, () => (hasChanged = true));
  await waitFor(element, () => hasChanged);
  observer.disconnect();
  return hasChanged;
}

/**
 * Resolves with the first truthy result of look, or with its last once patience has run out.
 * Time that the page spends loading does not count.
 * @template T
 * @param {Element} element
 * @param {() => T} look
 * @param {number} [patience]
 * @returns {Promise<T>}
 */
export function waitFor(element, look, patience = PATIENCE_MS) {
  let start = performance.now();
  let deadline = start + patience;
  return new Promise((resolve) => {
    function check() {
      const now = performance.now();
      if (network.isAsking()) {
        start = now;
        deadline = now + patience;
        return;
      }
      if (patience >= PATIENCE_MS && network.isLoading()) deadline = Math.min(Math.max(deadline, now + patience / 2), start + LONGEST_LOAD_MS);
      const found = look();
      if (!found && now < deadline) return;
      observer.disconnect();
      clearInterval(timer);
      resolve(found);
    }
    // Timers are slow in a background tab, and a transition changes nothing that can be observed.
    const observer = observe(element, check);
    const timer = setInterval(check, POLL_MS);
    check();
  });
}
