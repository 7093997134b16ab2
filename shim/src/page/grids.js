// Puts the rows of an ARIA grid together as a person sees them.

/** @type {(row: Element) => number} */
const rowIndexOf = (row) => Number(row.getAttribute('aria-rowindex'));

/**
 * Finds the rows that a grid has split between its pinned and its scrolling columns.
 * @param {Element} grid
 * @param {Map<Element, Element[]>} splitRows gets each row's later parts under its first, and none under those
 */
export function findSplitRows(grid, splitRows) {
  /** @type {Element[][]} */
  const byIndex = [];
  for (const row of grid.querySelectorAll('[role=row][aria-rowindex]')) {
    const isOwn = row.parentElement?.closest('[role=grid],[role=treegrid],[role=table]') === grid;
    if (isOwn && row.firstElementChild && row.checkVisibility()) (byIndex[rowIndexOf(row)] ??= []).push(row);
  }
  for (const [first, ...later] of Object.values(byIndex)) {
    const parts = later.filter((part) => part.parentNode !== first.parentNode);
    if (parts.length) splitRows.set(first, parts);
    for (const part of parts) splitRows.set(part, []);
  }
}

/**
 * Returns a grid's rows in the order of their indexes, since it places them by style and adds them as they come.
 * @param {Element} container
 */
export function indexedRows(container) {
  const rows = [...container.children].filter((row) => row.hasAttribute('aria-rowindex'));
  return rows.sort((a, b) => rowIndexOf(a) - rowIndexOf(b));
}
