// The inspector's drawer: the console, the tools and the activity feed, as tabs.
import { host } from '../host.js';
import { listActivity, listTools } from './catalog.js';
import { createConsole } from './console.js';
import consoleStyles from './console.css.js';
import { containInput } from './contain.js';
import controls from './controls.css.js';
import styles from './drawer.css.js';
import { createLayer, el } from './layer.js';
import { recall, remember } from './memory.js';
import { makeRoom } from './room.js';

/**
 * @typedef {object} Tool
 * @property {string} name
 * @property {string} [description]
 * @property {any} [inputSchema]
 * @property {{readOnlyHint?: boolean, consequentialHint?: boolean, untrustedContentHint?: boolean}} [annotations]
 */

/** @typedef {{tool: string, time: number, status: string, message?: string}} Activity */

/**
 * @typedef {object} View
 * @property {string} siteName
 * @property {() => {api: 'native' | 'fallback', tools: Tool[], activity: Activity[]}} inspect
 * @property {(name: string, args: any) => Promise<any>} executeTool
 */

/** @typedef {{open(): void, refresh(): void}} Drawer */

/** @param {HTMLElement} card that the tabs' pages go into */
function createTabs(card) {
  /** @type {{name: string, tab: HTMLElement, page: HTMLElement}[]} */
  const all = [];
  const bar = el('div', { className: 'tabs', role: 'tablist' });
  /** @param {string} chosen */
  function select(chosen) {
    for (const { name, tab, page } of all) {
      tab.ariaSelected = String(name === chosen);
      tab.tabIndex = name === chosen ? 0 : -1;
      page.hidden = name !== chosen;
    }
  }
  /** @param {string} name */
  function choose(name) {
    select(name);
    remember({ tab: name });
  }
  /** @type {(name: string, event: KeyboardEvent) => void} */
  function step(name, { key }) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!by) return;
    const shown = all.filter(({ tab }) => !tab.hidden);
    const next = shown[(shown.findIndex((one) => one.name === name) + by + shown.length) % shown.length];
    choose(next.name);
    next.tab.focus();
  }
  /** @type {(name: string, page: HTMLElement) => HTMLElement} */
  function add(name, page) {
    const tab = el('button', { role: 'tab', tabIndex: -1, onclick: () => choose(name), onkeydown: (event) => step(name, event) }, name);
    all.push({ name, tab, page });
    bar.append(tab);
    card.append(Object.assign(page, { role: 'tabpanel', ariaLabel: name, tabIndex: 0, hidden: true }));
    if (all.length === 1) select(name);
    return tab;
  }
  return { bar, add, select, choose };
}

/**
 * Adds the Record button, and the tab that has the recording.
 * @param {ReturnType<typeof createTabs>} tabs
 * @param {HTMLElement} launcher
 * @returns {Promise<string>} their styles
 */
async function addRecorder(tabs, launcher) {
  const [{ Editor }, recorderStyles] = await Promise.all([import('../record/editor.js'), import('../record/editor.css.js')]);
  const button = el('button', { onclick: () => editor.toggle() });
  const editor = new Editor(() => {
    refresh();
    tabs.choose(editor.hasTask ? 'Task' : 'Console');
    button.focus();
  });
  const tab = tabs.add('Task', editor.page);
  function refresh() {
    button.className = editor.isRecording ? 'record on' : 'record';
    button.textContent = editor.isRecording ? 'Stop' : 'Record';
    button.title = editor.isRecording ? '' : 'Do a job by hand, and get it as a tool';
    launcher.textContent = editor.isRecording ? 'Recording\u2026' : 'Agent tools';
    tab.hidden = !editor.hasTask;
  }
  refresh();
  if (editor.hasTask && recall().tab === 'Task') tabs.select('Task');
  tabs.bar.after(button);
  return recorderStyles.default;
}

/**
 * Builds the drawer, and opens it if the options or the person's last choice say so.
 * @param {View} view
 * @param {{open?: boolean, console?: boolean}} options
 * @param {HTMLElement} launcher hidden while the drawer is open
 * @returns {Drawer}
 */
export function createDrawer(view, options, launcher) {
  const toolConsole = options.console ? createConsole(view) : undefined;
  const toolsPage = el('div', 'page');
  const activityPage = el('div', 'page');
  const api = el('small');
  const closer = el('button', { className: 'close', ariaLabel: 'Close', onclick: close }, '\u00d7');
  const header = el('header', {}, el('div', 'title', el('h2', {}, el('bdi', {}, view.siteName)), api));
  const card = el('aside', { className: 'card', ariaLabel: 'Agent tools' }, header);
  const tabs = createTabs(card);
  header.append(tabs.bar, closer);
  if (toolConsole) tabs.add('Console', toolConsole.page);
  tabs.add('Tools', toolsPage);
  tabs.add('Activity', activityPage);
  if (recall().tab === 'Activity') tabs.select('Activity');
  const recorderStyles = toolConsole && host ? addRecorder(tabs, launcher) : undefined;
  containInput(card);
  card.addEventListener('keydown', (event) => event.key === 'Escape' && close());

  /** @type {import('./layer.js').Layer | undefined} */
  let layer;
  let shownTools = '';

  /** @param {string} name */
  function tryTool(name) {
    tabs.choose('Console');
    toolConsole?.choose(name);
  }

  function refresh() {
    if (!layer) return;
    if (!layer.host.isConnected) layer.raise();
    const state = view.inspect();
    api.textContent = `${state.tools.length} tools \u00b7 ${state.api === 'native' ? 'native WebMCP' : 'WebMCP fallback'}`;
    activityPage.replaceChildren(listActivity(state.activity));
    // Redrawing the same tools would fold what the person opened.
    const tools = JSON.stringify(state.tools);
    if (tools === shownTools) return;
    shownTools = tools;
    toolsPage.replaceChildren(...listTools(state.tools, toolConsole && tryTool));
    toolConsole?.setTools(state.tools);
  }

  function show() {
    if (layer) return;
    const box = el('div', {}, card);
    layer = createLayer('drawer', box, controls + styles + consoleStyles);
    launcher.hidden = true;
    makeRoom(card, box, layer.signal);
    recorderStyles?.then((text) => {
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(text);
      /** @type {ShadowRoot} */ (box.getRootNode()).adoptedStyleSheets.push(sheet);
    });
    refresh();
  }

  function close() {
    remember({ open: false });
    layer?.remove();
    layer = undefined;
    launcher.hidden = false;
    launcher.focus();
  }

  if (recall().open ?? options.open) {
    show();
    toolConsole?.resume();
  }
  return {
    refresh,
    open() {
      remember({ open: true });
      show();
      closer.focus();
    },
  };
}
