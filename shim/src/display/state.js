// Keeps the page in step with the visitor's stored preferences. The engine decides; this applies.
import { host, setHost } from '../host.js';
import { showControl } from './control.js';
import { arrange, inOriginalOrder, placedAmong, watchContent } from './layout.js';
import { applyLook } from './look.js';

const KEY = 'webmcpd:display';

/**
 * The members of synth/display.Store that the page uses.
 * @typedef {{version?: number, css?: string, early?: string, needs?: string[], history?: object[]}} Store
 */

/** @type {Store | undefined} Stands in for storage that cannot be written. */
let unsaved;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let isListening = false, hasLayout = false;

/** @returns {Store} */
function load() {
  try {
    const store = unsaved ?? host.parse(localStorage.getItem(KEY) ?? '');
    if (store.version === 1 && typeof store.css === 'string') return store;
  } catch {
    // Absent, damaged or out of reach.
  }
  return {};
}

/** @param {Store} store */
function save(store) {
  try {
    const text = host.stringify(store);
    if (localStorage.getItem(KEY) !== text) localStorage.setItem(KEY, text);
    unsaved = undefined;
  } catch {
    unsaved = store;
  }
}

/** @type {(store: Store) => boolean} */
const needsLayout = (store) => String(store.needs).includes('layout');

/** @param {Store} store */
function show(store) {
  applyLook((store.css ?? '') + (hasLayout ? '' : store.early ?? ''), String(store.needs));
  showControl(!!store.css, press);
  watchContent(needsLayout(store) ? refresh : undefined);
  if (isListening) return;
  isListening = true;
  // Another tab's change is not saved again, so that tabs never answer each other.
  addEventListener('storage', (event) => (event.key === KEY || !event.key) && refresh(false));
  addEventListener('pageshow', (event) => event.persisted && refresh(false));
}

/**
 * Sends the store and the page to the engine, and applies what comes back. Exchanges take turns.
 * @param {(display: object) => Promise<import('../engine.js').Answer>} ask takes its snapshot before it returns
 * @param {boolean} [isSaved]
 * @returns {Promise<Result | undefined>}
 */
export function exchange(ask, isSaved = true) {
  const turn = queue.then(async () => {
    const before = load();
    /** @param {number[]} placed */
    const send = (placed) => {
      // The guesses that boot applied would keep the engine from seeing what they hide.
      if (!hasLayout) host.sheet?.replaceSync(before.css ?? '');
      const answer = inOriginalOrder(() => ask({ store: before, placed }));
      if (!hasLayout) host.sheet?.replaceSync((before.css ?? '') + (before.early ?? ''));
      return answer;
    };
    let answer = await send([]);
    const placed = answer.display ? placedAmong(answer.display.placements, answer.snapshot) : [];
    if (placed.length) answer = await send(placed);
    const { display, snapshot, result } = answer;
    if (!display) return result;
    // Learning a page must not overwrite what another tab has changed meanwhile.
    if (isSaved && (result || host.stringify(load()) === host.stringify(before))) save(display.store);
    arrange(display.hidden, display.placements, snapshot);
    hasLayout = true;
    show(display.store);
    return result && unsaved ? { ...result, message: 'This browser keeps nothing, so the change lasts only for this page.' } : result;
  });
  queue = turn.catch(() => {});
  return turn;
}

/**
 * Calls the engine for the person, with no agent involved.
 * @param {string} tool
 * @param {boolean} [resume]
 * @param {boolean} [isSaved]
 */
async function callEngine(tool, resume, isSaved) {
  const { ask } = await import('../engine.js');
  return exchange((display) => ask({ step: 'start', tool, args: {}, display: { ...display, resume } }), isSaved);
}

/** Hides and moves nothing, for when the engine has not said what may be. */
function showWithoutLayout() {
  arrange([], []);
  hasLayout = true;
  show(load());
}

/** @param {boolean} [isSaved] */
async function refresh(isSaved) {
  if (needsLayout(load())) await callEngine('arrange_page', true, isSaved).then((result) => result && showWithoutLayout(), showWithoutLayout);
  else showWithoutLayout();
}

/** @param {'revert_display' | 'reset_display'} tool */
function press(tool) {
  callEngine(tool).catch(() => {
    // The way back must work even when the engine cannot be reached.
    const store = /** @type {Store & {now?: object}} */ (load());
    save(/** @type {Store} */ ({ ...store, now: {}, history: [...(store.history ?? []), store.now ?? {}], css: '', early: '', needs: [] }));
    showWithoutLayout();
  });
}

/**
 * Carries on where boot left off, for a visitor who has preferences.
 * @param {Host} given
 */
export async function resume(given) {
  setHost(given);
  if (document.readyState === 'loading') await new Promise((resolve) => document.addEventListener('DOMContentLoaded', resolve));
  show(load());
  await refresh();
}
