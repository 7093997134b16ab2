// Selects text as a sweep of the pointer does.
import { focusAt, LEFT, moveTo, pressDown, release } from './pointer.js';

/** @type {(text: string, words: string) => [number, number] | undefined} Finds words, however the text is spaced. */
function find(text, words) {
  const pattern = words.trim().split(/\s+/).map((word) => word.replace(/[^\p{L}\p{N}]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`));
  const found = new RegExp(pattern.join('\\s*'), 'u').exec(text);
  return found ? [found.index, found.index + found[0].length] : undefined;
}

/** @type {(element: any, words?: string) => void} Selects the words in an element, or all of its text. */
export function selectText(element, words) {
  const isField = typeof element.select === 'function';
  const span = words ? find(isField ? element.value : element.textContent, words) : undefined;
  if (isField) return span ? element.setSelectionRange(...span) : element.select();
  const page = element.ownerDocument;
  if (!span) return page.getSelection().selectAllChildren(element);
  /** @type {(offset: number, isEnd: boolean) => [Node, number]} */
  const placeOf = (offset, isEnd) => {
    const texts = page.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (texts.nextNode() && offset - Number(isEnd) >= texts.currentNode.length) offset -= texts.currentNode.length;
    return [texts.currentNode, offset];
  };
  page.getSelection().setBaseAndExtent(...placeOf(span[0], false), ...placeOf(span[1], true));
}

/** @type {(element: Element, spot: import('./aim.js').Spot, words?: string) => void} */
export function sweep(element, spot, words) {
  moveTo(spot);
  const { sendsMouseEvents } = pressDown(spot, LEFT);
  focusAt(spot);
  selectText(element, words);
  release(spot, LEFT, sendsMouseEvents);
}
