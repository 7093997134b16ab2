// The inspector's drawer: the console, the tools and the activity feed, as tabs.
import { listActivity, listTools } from './catalog.js';
import { createConsole } from './console.js';
import consoleStyles from './console.css.js';
import { containInput } from './contain.js';
import controls from './controls.css.js';
import styles from './drawer.css.js';
import { createLayer, el } from './layer.js';
import { recall, remember } from './memory.js';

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

/** Below this width the drawer is a sheet at the bottom, as in drawer.css. */
const NARROW = 760;

/**
 * @param {[string, HTMLElement][]} pages each tab's name and content
 * @returns {{bar: HTMLElement, select(index: number): void}}
 */
function createTabs(pages) {
  /** @param {number} chosen */
  const select = (chosen) =>
    tabs.forEach((tab, i) => {
      tab.ariaSelected = String(i === chosen);
      tab.tabIndex = i === chosen ? 0 : -1;
      pages[i][1].hidden = i !== chosen;
    });
  const tabs = pages.map(([name, page], i) => {
    Object.assign(page, { role: 'tabpanel', ariaLabel: name, tabIndex: 0 });
    /** @param {KeyboardEvent} event */
    const onkeydown = (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!step) return;
      const next = (i + step + tabs.length) % tabs.length;
      select(next);
      tabs[next].focus();
    };
    return el('button', { role: 'tab', onclick: () => select(i), onkeydown }, name);
  });
  select(0);
  return { bar: el('div', { className: 'tabs', role: 'tablist' }, ...tabs), select };
}

/**
 * Narrows or lengthens the page while the drawer is open, so that all of it stays within reach.
 * The custom properties keep marks and notices off the drawer.
 * @param {HTMLElement} card
 * @param {HTMLElement} box
 * @param {AbortSignal} signal
 */
function makeRoom(card, box, signal) {
  const sheet = new CSSStyleSheet();
  const resizes = new ResizeObserver(() => {
    const { width, height } = card.getBoundingClientRect();
    const zoom = document.documentElement.currentCSSZoom || 1;
    const room = `${height / zoom}px!important`;
    sheet.replaceSync(
      box.offsetWidth < NARROW
        ? `html{padding-bottom:${room};scroll-padding-bottom:${room};--webmcpd-drawer-height:${card.offsetHeight}px}`
        : `html{margin-right:${width / zoom}px!important;--webmcpd-drawer-width:${card.offsetWidth}px}`,
    );
  });
  resizes.observe(box);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  signal.addEventListener('abort', () => {
    resizes.disconnect();
    document.adoptedStyleSheets = [...document.adoptedStyleSheets].filter((other) => other !== sheet);
  });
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
  /** @type {[string, HTMLElement][]} */
  const pages = [['Tools', toolsPage], ['Activity', activityPage]];
  if (toolConsole) pages.unshift(['Console', toolConsole.page]);
  const tabs = createTabs(pages);
  const api = el('small');
  const closer = el('button', { className: 'close', ariaLabel: 'Close', onclick: close }, '\u00d7');
  const card = el(
    'aside',
    { className: 'card', ariaLabel: 'Agent tools' },
    el('header', {}, el('div', 'title', el('h2', {}, el('bdi', {}, view.siteName)), api), tabs.bar, closer),
    ...pages.map(([, page]) => page),
  );
  containInput(card);
  card.addEventListener('keydown', (event) => event.key === 'Escape' && close());

  /** @type {import('./layer.js').Layer | undefined} */
  let layer;
  let shownTools = '';

  /** @param {string} name */
  function tryTool(name) {
    tabs.select(0);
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
