// Tells a snapshot what a widget knows of its control, in the format of synth/page/widget.go.

import { namedHostOf } from './dom.js';

/**
 * @param {Element} control
 * @param {import('./read.js').Widget | undefined} widget
 * @param {(element: Element) => number} numberOf
 * @param {boolean} withValues
 */
export function widgetState(control, widget, numberOf, withValues) {
  const carrier = namedHostOf(control) ?? widget?.carrier;
  const list = widget?.list?.();
  // Where a list holds only what was chosen, its items are values too.
  const items = withValues || !list?.isOpenEnded ? list?.items : list.items?.filter(({ chosen }) => !chosen);
  return {
    carrier: carrier && numberOf(carrier),
    caption: widget?.caption && numberOf(widget.caption),
    aliases: withValues ? widget?.aliases?.() : undefined,
    files: widget?.files?.(),
    list: list && {
      ...list,
      items: items?.map(({ element, text, aliases, chosen }) => ({ element: numberOf(element), text, ...(withValues && { aliases, chosen }) })),
    },
  };
}

/**
 * @param {ReturnType<typeof widgetState>} state
 * @param {(text: string) => string} mask
 */
export function maskWidgetState(state, mask) {
  state.aliases &&= state.aliases.map(mask);
  for (const item of state.list?.items ?? []) {
    item.text = mask(item.text);
    item.aliases &&= item.aliases.map(mask);
  }
}
