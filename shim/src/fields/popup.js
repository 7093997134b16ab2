// Watches for the list that a picker opens, wherever in the page it appears.

import { host } from '../host.js';
import { isShown } from './dom.js';
import { entriesIn, textOf } from './items.js';
import { waitFor } from './waiting.js';

const SEARCH_BOX = 'input:is(:not([type]),[type=text],[type=search]):not([readonly])';
const ANNOUNCEMENT = '[aria-live],[role=status],[role=alert],[role=log],[role=tooltip]';
const MOST_SCROLLS = 200;
const SCROLL_WAIT_MS = 60;

/** @type {(element: Element) => boolean} */
const isRendered = (element) => Element.prototype.checkVisibility.call(element, { visibilityProperty: true });

/** @type {(element: Element | null) => boolean} */
const isLifted = (element) => !!element && /absolute|fixed/.test(getComputedStyle(element).position);

export class Popup {
  /** @param {import('./pickers.js').Picker} picker It has not been opened yet. */
  constructor(picker) {
    this.picker = picker;
    /** @type {ParentNode[]} */
    this.scopes = [...new host.builtins.Set([picker.control.getRootNode(), picker.control.ownerDocument])];
    this.shownBefore = new host.builtins.Set(this.all('body *,:host *').filter(isRendered));
  }

  /** @type {(selector: string) => any[]} */
  all(selector) {
    return this.scopes.flatMap((scope) => [...scope.querySelectorAll(selector)]);
  }

  /** @type {(selector: string) => any[]} */
  appeared(selector) {
    return this.all(selector).filter((element) => !this.shownBefore.has(element) && isRendered(element));
  }

  /** The outermost parts that have appeared over the page or beside the picker, its new chips aside. */
  panels() {
    const { control, chosen } = this.picker;
    const chips = chosen().map(({ element }) => element);
    const fresh = new host.builtins.Set(this.appeared('body *,:host *'));
    return [...fresh].filter((part) => {
      if (fresh.has(part.parentElement) || part.localName.startsWith('webmcpd-') || part.closest(ANNOUNCEMENT)) return false;
      if (chips.some((chip) => part.contains(chip) || chip.contains(part))) return false;
      return [part, part.parentElement, part.firstElementChild].some(isLifted) || control.parentElement?.contains(part);
    });
  }

  /** @returns {Element[]} The options that a person sees now. */
  options() {
    const own = this.picker.options();
    if (own.length || this.picker.menu) return own.filter(isRendered);
    const declared = this.appeared('[role=option]:not([aria-disabled=true])');
    if (declared.length) return declared;
    return this.panels().flatMap((panel) => panel.firstElementChild ? entriesIn(panel) : [panel]).filter((entry) => isShown(entry) && textOf(entry));
  }

  /** @returns {HTMLInputElement | undefined} */
  searchBox() {
    const { input, control } = this.picker;
    return input ?? [...control.querySelectorAll(SEARCH_BOX), ...this.appeared(SEARCH_BOX)].find(isShown);
  }

  isOpen() {
    const { control, trigger, menu } = this.picker;
    if (menu === control) return true;
    const declared = control.ariaExpanded ?? trigger.ariaExpanded;
    if (menu) return isRendered(menu);
    return declared ? declared === 'true' : this.options().length > 0;
  }

  /**
   * Scrolls through a list that draws only the options in view.
   * @param {() => Element | undefined} find
   */
  async scrollTo(find) {
    let list = this.options()[0]?.parentElement;
    while (list && list.scrollHeight <= list.clientHeight + 1) list = list.parentElement;
    const drawnHeight = this.options().reduce((sum, option) => sum + option.clientHeight, 0);
    if (!list || list.contains(this.picker.control) || drawnHeight * 1.5 > list.scrollHeight) return;
    for (let step = 0; step < MOST_SCROLLS && step * list.clientHeight < list.scrollHeight; step++) {
      list.scrollTop = step * list.clientHeight;
      list.dispatchEvent(new host.builtins.Event('scroll'));
      const option = await waitFor(list, find, SCROLL_WAIT_MS);
      if (option) return option;
    }
  }
}
