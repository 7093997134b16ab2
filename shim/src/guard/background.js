// Knows the requests that a page sends by itself, such as polls, so that they need no verdict.
import { host } from '../host.js';
import { absolute } from './hooks.js';

const NUMBERS = /\d+/g;
/** A number this long is a time. */
const SHORTEST_TIME = 9;
const MOST_READS = 500;

/** @type {Set<string> | undefined} */
let harmlessReads;

/** @type {(url: string, body: string) => string} */
const textOf = (url, body) => `${absolute(url, window).replace(/^ws/, 'http')} ${body}`;

/**
 * Reports whether the page sent this before any agent had acted, and without the person. Only times, and numbers
 * that differed among those requests, may differ.
 * @param {Pick<Outgoing, 'method' | 'url'>} request
 * @param {string | null} body
 */
export function wasSentUnprompted({ method, url }, body) {
  if (method !== 'POST' || body === null) return false;
  const text = textOf(url, body);
  const shape = text.replace(NUMBERS, '0');
  const samples = host.past.sent.map((sent) => textOf(...sent))
    .filter((sample) => sample.replace(NUMBERS, '0') === shape)
    .map((sample) => sample.match(NUMBERS) ?? ['']);
  /** @type {(number: string, at: number) => boolean} */
  const fits = (number, at) =>
    number.length >= SHORTEST_TIME && samples[0][at].length === number.length ||
    samples[0][at] === number ||
    samples.some((sample) => sample[at] !== samples[0][at]);
  return samples.length > 0 && (text.match(NUMBERS) ?? []).every(fits);
}

/**
 * Compares a body with the large one that the page last wrote to the same address, if the server accepted that by the same method.
 * @type {(request: Pick<Outgoing, 'method' | 'url'>, body: string | null) => {before?: string, unchanged?: boolean}}
 */
export function compareWithSaved({ method, url }, body) {
  const before = host.past.documents?.find(([address, , savedBy]) => address === url && savedBy === method)?.[1];
  // After a write to another address, the same document may undo that.
  return before === body ? { unchanged: host.past.lastWritten === url } : { before };
}

/** @type {(url: string) => string} 0 and 1 are kept, since they may be switches. */
const shapeOf = (url) => url.replace(/\d{2,}|[2-9]/g, '2');

/** @param {string} url a GET that the engine found harmless */
export function noteHarmlessRead(url) {
  harmlessReads ??= new host.builtins.Set();
  if (harmlessReads.size >= MOST_READS) harmlessReads.clear();
  harmlessReads.add(shapeOf(url));
}

/** @type {(url: string) => boolean} */
export const isKnownRead = (url) => !!harmlessReads?.has(shapeOf(url));
