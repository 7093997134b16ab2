// The inspector's launcher. The drawer behind it is loaded when first opened.
import styles from './inspector.css.js';
import { createLayer, el } from './layer.js';

/**
 * Shows the launcher. With `open`, the drawer opens too, unless the person closed it earlier in this visit.
 * @param {import('./drawer.js').View} view
 * @param {{open?: boolean, console?: boolean}} options
 * @returns {{refresh(): void}} refresh is to be called when the tools or the activity change
 */
export function showInspector(view, options) {
  /** @type {import('./drawer.js').Drawer | undefined} */
  let drawer;
  const load = async () => {
    const { createDrawer } = await import('./drawer.js');
    return (drawer ??= createDrawer(view, options, launcher));
  };
  const launcher = el('button', { className: 'launcher', onclick: async () => (await load()).open() }, 'Agent tools');
  const layer = createLayer('inspector', el('div', '', launcher), styles);

  layer.raise();
  if (options.open || options.console) load();
  return {
    refresh() {
      if (!layer.host.isConnected) layer.raise();
      drawer?.refresh();
    },
  };
}
