// Keeps the page in step with the visitor's stored preferences. The engine decides; this applies.
import { host, setHost } from '../host.js';
import { sayUndoFailed, showControl } from './control.js';
import { arrange, inOriginalOrder, placedAmong, watchContent } from './layout.js';
import { applyLook, withoutSurvey } from './look.js';

const KEY = 'webmcpd:display';

/**
 * The members of synth/display.Store that the page uses.
 * @typedef {{css?: string, needs?: string[]}} Styles
 * @typedef {{preset?: string, look?: {images?: string}, steps?: object[]}} Preferences
 * @typedef {Styles & {version?: number, early?: string, now?: Preferences, history?: Preferences[], previous?: Styles}} Store
 */

/** @type {Store | undefined} Stands in for storage that cannot be written. */
let unsaved;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let isListening = false, hasLayout = false;
/** @type {{key: string, apply(): void}[]} This page's latest two layouts, for an Undo without the engine. */
let layouts = [];

/** @type {(preferences?: Preferences) => string} Equal for preferences that hide and move the same. */
const layoutKey = (preferences) => host.stringify([preferences?.preset, preferences?.look?.images, preferences?.steps]);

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
      const answer = withoutSurvey(() => inOriginalOrder(() => ask({ store: before, placed })));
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
    const layout = { key: layoutKey(display.store.now), apply: () => arrange(display.hidden, display.placements, snapshot) };
    layouts = [...layouts.filter(({ key }) => key !== layout.key).slice(-1), layout];
    layout.apply();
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

function resetWithoutEngine() {
  const store = load();
  const { css, needs, now = {}, history = [] } = store;
  save({ ...store, now: {}, history: [...history, now], previous: { css, needs }, css: '', early: '', needs: [] });
  showWithoutLayout();
}

/** Only the latest step's stylesheet is kept, so this goes back one step. */
function undoWithoutEngine() {
  const store = load();
  const { previous, history = [] } = store;
  if (!previous) return sayUndoFailed();
  const now = history[history.length - 1];
  save({ ...store, now, history: history.slice(0, -1), previous: undefined, css: previous.css, early: '', needs: previous.needs });
  showWithoutLayout();
  layouts.find(({ key }) => key === layoutKey(now))?.apply();
}

/** @param {'revert_display' | 'reset_display'} tool */
function press(tool) {
  // The way back must work even when the engine cannot be reached.
  callEngine(tool).catch(tool === 'reset_display' ? resetWithoutEngine : undoWithoutEngine);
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
