// The drawer's two lists: the tools on offer, and the calls made so far.
import { el } from './layer.js';

/** @typedef {import('./drawer.js').Tool} Tool */

const FAILURES = /^(invalid|refused|declined|stale|unavailable|unknown)$/;

/**
 * A status as a small label.
 * @param {string} status
 */
export const statusTag = (status) => el('span', FAILURES.test(status) ? 'tag warn' : 'tag accent', status);

/**
 * A tool's hints as small labels.
 * @param {Tool} tool
 */
export const hintTags = ({ annotations = {} }) =>
  el(
    'span',
    'tags',
    annotations.readOnlyHint && el('span', 'tag', 'read-only'),
    annotations.consequentialHint && el('span', 'tag accent', 'consequential'),
  );

/**
 * A value as indented JSON that the keyboard can scroll.
 * @param {unknown} value
 */
export const jsonBlock = (value) => el('pre', { tabIndex: 0 }, JSON.stringify(value, null, 2));

/**
 * @param {Tool[]} tools
 * @param {(name: string) => void} [tryTool] opens a tool in the console, if there is one
 */
export const listTools = (tools, tryTool) =>
  tools.map((tool) =>
    el(
      'details',
      'tool',
      el('summary', {}, el('code', {}, tool.name), hintTags(tool)),
      el(
        'div',
        'stack',
        el('p', { dir: 'auto' }, tool.description),
        tool.annotations?.untrustedContentHint && el('small', {}, 'Its results are marked as untrusted page content.'),
        jsonBlock(tool.inputSchema ?? {}),
        tryTool && el('button', { onclick: () => tryTool(tool.name) }, 'Open in console'),
      ),
    ),
  );

/**
 * The calls, newest first.
 * @param {import('./drawer.js').Activity[]} activity
 */
export function listActivity(activity) {
  if (!activity.length) return el('p', 'empty', 'No tool has been called in this tab yet.');
  const rows = [...activity]
    .reverse()
    .sort((a, b) => b.time - a.time)
    .map(({ tool, time, status, message }) =>
      el(
        'li',
        {},
        el('div', 'line', el('code', {}, tool), statusTag(status), el('small', {}, new Date(time).toLocaleTimeString())),
        message && el('small', { dir: 'auto' }, message),
      ),
    );
  return el('ol', 'feed', ...rows);
}
