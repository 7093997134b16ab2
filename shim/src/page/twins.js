// Follows a control that the page draws again, unchanged, while the person is deciding about it.

const CONTEXT = 'dialog,[role$=dialog],[class*=modal i]';

/**
 * Notes where an element is. Returns what finds the element in that place, and the outermost part that was replaced.
 * @param {Element} element
 * @returns {() => {twin?: Element, before?: Element, after?: Element}}
 */
function notePlace(element) {
  /** @type {{parent: Element, child: Element, index: number}[]} */
  const path = [];
  for (let child = element; child.parentElement; child = child.parentElement) {
    path.unshift({ parent: child.parentElement, child, index: [...child.parentElement.children].indexOf(child) });
  }
  return () => {
    const steps = path.slice(path.findLastIndex(({ parent }) => parent.isConnected));
    if (!steps[0]?.parent.isConnected) return {};
    const after = steps[0].parent.children[steps[0].index];
    return { twin: steps.slice(1).reduce((outer, { index }) => outer?.children[index], after), before: steps[0].child, after };
  };
}

/**
 * Returns what points an act's numbers at the twins of its elements, once the page has replaced them.
 * A twin has the same markup in the same place, and so have its row and all that the panel quotes. With no row, the words around it must be the same.
 * @param {Act} act
 * @param {import('../snapshot.js').Snapshot} snapshot
 * @returns {() => void}
 */
export function followTwins(act, snapshot) {
  // Fields that are drawn again may lose their values.
  const isLoneClick = act.how === 'click' && !act.form && !act.covers?.length && !act.gesture?.onto;
  if (!isLoneClick) return () => {};
  const numbers = [act.element, act.row, ...act.prompt?.subject ?? [], ...act.gesture?.avoid ?? []].filter((number) => snapshot.element(number));
  const note = () => numbers.map((number) => snapshot.element(number)).map((element) => ({ markup: element.outerHTML, find: notePlace(element) }));
  let parts = note();
  const address = location.href;
  return () => {
    const target = snapshot.element(act.element);
    if (!target || target.isConnected || location.href !== address) return;
    const found = parts.map(({ find }) => find());
    if (!found.every(({ twin }, at) => twin?.outerHTML === parts[at].markup)) return;
    const { before, after } = found[0];
    const needsSameWords = !act.row || target.closest(CONTEXT);
    if (needsSameWords && before?.textContent !== after?.textContent) return;
    for (const [at, number] of numbers.entries()) snapshot.replace(number, found[at].twin);
    parts = note();
  };
}
