// The inspector's launcher. The drawer behind it is loaded when first opened.
import styles from './inspector.css.js';
import { createLayer, el } from './layer.js';
import { recall, remember } from './memory.js';

const SHORTCUT = 'Alt+Shift+A';
const MOST_ACTIVITY = 100;

/** @type {(entry: import('./drawer.js').Activity) => import('./drawer.js').Activity} A call that has not ended when its page goes never will. */
const asKept = ({ tool, time, status }) => ({ tool, time, status: /^(running|waiting)$/.test(status) ? 'unknown' : status });

/**
 * Shows the launcher. With `open`, the drawer opens too, unless the person closed it earlier in this visit.
 * @param {import('./drawer.js').View} view
 * @param {{open?: boolean, console?: boolean}} options
 * @returns {{refresh(): void}} refresh is to be called when the tools or the activity change
 */
export function showInspector(view, options) {
  /** @type {import('./drawer.js').Drawer | undefined} */
  let drawer;
  const earlier = recall().activity ?? [];
  const inspect = () => {
    const state = view.inspect();
    return { ...state, activity: [...earlier, ...state.activity] };
  };
  const load = async () => {
    const { createDrawer } = await import('./drawer.js');
    return (drawer ??= createDrawer({ ...view, inspect }, options, launcher));
  };
  const open = async () => (await load()).open();
  const launcher = el('button', { className: 'launcher', title: SHORTCUT, ariaKeyShortcuts: SHORTCUT, onclick: open }, 'Agent tools');
  const layer = createLayer('inspector', el('div', '', launcher), styles);

  addEventListener('keydown', (event) => {
    if (event.code !== 'KeyA' || !event.altKey || !event.shiftKey || event.ctrlKey || event.metaKey) return;
    // On some keyboards the combination types a letter.
    const isTyping = !/^a$/i.test(event.key) && /** @type {Element} */ (event.target).matches(':read-write');
    if (isTyping) return;
    event.preventDefault();
    open();
  }, true);
  layer.raise();
  if (options.open || options.console) load();
  return {
    refresh() {
      if (!layer.host.isConnected) layer.raise();
      remember({ activity: inspect().activity.slice(-MOST_ACTIVITY).map(asKept) });
      drawer?.refresh();
    },
  };
}
