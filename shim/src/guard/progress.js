// Tells what a page is really loading or animating for an action from what it keeps going anyway, such as a long poll.
import { host } from '../host.js';

// How long a read is waited for, in milliseconds, if the page shows no spinner.
/** Until the page has shown anything at all. */
const UNANSWERED = 5000;
/** A read that the action itself started, once the page has shown something. */
const FIRST = 2500;
/** One that followed an answer which the page has shown, or that looks like a poll. */
const FOLLOWING = 600;
/** One that has outlasted a wait before. */
const KNOWN_POLL = 150;

/** An answer's handlers may run this long before it is noted. */
const HANDLER_TIME = 20;
const LONGEST_ANIMATION = 1000;
const SPINNER = '[aria-busy=true],progress:indeterminate,[role=progressbar]:not([aria-valuenow]),' +
  ':is([class*=spinner i],[class*=loading i],[class*=loader i]:not([class*=uploader i],[class*=downloader i]),[class*=skeleton i],[id*=loading i]):not(img[loading])';
const POLL_WORDS = /\b(poll(ing)?|events|stream|subscribe|watch|listen|wait|updates|notifications)\b/i;
const REVEALING = /opacity|visibility|transform|translate|scale|height|width|top|left|right|bottom|clip|rows/;

/** @type {Record<string, true>} The paths of the reads that were given up on. */
const outlasted = Object.create(null);

/** @type {(url: string) => boolean} Reports the transports that poll with any method. */
export const isPoll = (url) => /transport=(long)?polling|long-?poll|\/cometd\/connect|\/message-bus\//i.test(url);

/** @type {(doc: Document) => Element[]} */
const spinnersIn = (doc) => [...doc.querySelectorAll(SPINNER)]
  .filter((element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && element.getBoundingClientRect().height > 0);

const nextFrame = requestAnimationFrame.bind(window);

/** @param {any} animation Reports one that moves text or a backdrop, unlike a ripple or a change of colour. */
function reveals({ playState, effect, transitionProperty = 'opacity' }) {
  const isShort = playState === 'running' && effect?.getComputedTiming().endTime <= LONGEST_ANIMATION;
  if (!isShort || !REVEALING.test(transitionProperty) || effect.pseudoElement || !effect.target) return false;
  return !!effect.target.textContent.trim() || getComputedStyle(effect.target).position === 'fixed';
}

export class Progress {
  /** @type {Set<{path: string, startedAt: number, after: number, isPollLike: boolean}>} */
  #reads = new host.builtins.Set();
  /** @type {Document[]} */
  #documents = [];
  /** @type {WeakSet<Element>} */
  #oldSpinners = new WeakSet();
  #changedAt = 0;
  #framesDue = 0;
  /** When the latest answer came, or 0. */
  answeredAt = 0;

  /** @param {Document} doc */
  watch(doc) {
    this.#documents.push(doc);
    for (const spinner of spinnersIn(doc)) this.#oldSpinners.add(spinner);
  }

  noteChange() {
    this.#changedAt = Date.now();
    this.#expectFrames();
  }

  noteAnswer() {
    this.answeredAt = Date.now();
  }

  /** @type {(url: string) => () => void} Returns what ends it. */
  startRead(url) {
    const path = url.replace(/[?#].*/, '');
    const read = { path, startedAt: Date.now(), after: this.answeredAt, isPollLike: isPoll(url) || POLL_WORDS.test(path.slice(location.origin.length)) };
    this.#reads.add(read);
    return () => {
      this.#reads.delete(read);
      if (Date.now() - read.startedAt < UNANSWERED) delete outlasted[path];
    };
  }

  /** Returns how many of the reads under way are no longer worth waiting for. */
  countPolls() {
    const overdue = [...this.#reads].filter(({ path, startedAt, after, isPollLike }) => {
      const hasShown = this.#changedAt > 0 && this.#changedAt >= after - HANDLER_TIME;
      let patience = after || isPollLike ? FOLLOWING : FIRST;
      if (!hasShown) patience = UNANSWERED;
      if (outlasted[path] && (hasShown || isPollLike)) patience = KNOWN_POLL;
      return Date.now() - startedAt >= patience;
    });
    if (!overdue.length || this.showsSpinner()) return 0;
    for (const { path } of overdue) outlasted[path] = true;
    return overdue.length;
  }

  showsSpinner() {
    return this.#documents.some((doc) => spinnersIn(doc).some((spinner) => !this.#oldSpinners.has(spinner)));
  }

  /** Counts the frames after a change or an animation too, since pages start and end animations in those. */
  isAnimating() {
    if (this.#documents.some((doc) => doc.getAnimations().some(reveals))) this.#expectFrames();
    return this.#framesDue > 0 && !document.hidden;
  }

  #expectFrames() {
    const isCounting = this.#framesDue > 0;
    this.#framesDue = 2;
    const count = () => --this.#framesDue > 0 && nextFrame(count);
    if (!isCounting) nextFrame(count);
  }
}
