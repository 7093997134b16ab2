// Makes :hover rules apply under the agent's pointer, which the browser knows nothing of.
import { host, invoke } from '../host.js';

const MARK = 'data-webmcpd-hover';

/** @type {Element[]} */
let marked = [];

/** @param {any} group a stylesheet, or a rule that holds or imports others */
function extendRules(group) {
  let rules;
  try {
    rules = (group.styleSheet ?? group).cssRules ?? [];
  } catch {
    return; // another origin's
  }
  for (const rule of rules) {
    const selector = rule.selectorText;
    // An attribute weighs as much as a pseudo-class, so the cascade stays as it is.
    if (selector?.includes(':hover') && !selector.includes(MARK)) rule.selectorText += ',' + selector.replace(/(?<!\\):hover/g, `[${MARK}]`);
    extendRules(rule);
  }
}

/** @param {Element[]} chain the element under the pointer, and its ancestors */
export function showHover(chain) {
  for (const root of new host.builtins.Set(chain.map((element) => invoke(element, 'getRootNode')))) {
    [...root.styleSheets ?? [], ...root.adoptedStyleSheets ?? []].forEach(extendRules);
  }
  for (const element of chain) invoke(element, 'setAttribute', MARK, '');
  marked = chain;
  addEventListener('pointerdown', onPointerDown, true);
}

/** @param {Element[]} chain where the pointer has gone */
export function endHoverOutside(chain) {
  for (const element of marked) if (!chain.includes(element)) invoke(element, 'removeAttribute', MARK);
  marked = marked.filter((element) => chain.includes(element));
}

/** @param {any} event */
function onPointerDown(event) {
  if (event.isTrusted && !/^webmcpd-/.test(event.target.localName)) endHoverOutside([]);
}
