// Lets the page go once an action's result is delivered, and corrects that result if the page turns out to stay.
import { askProxy } from './answers.js';
import { markLeaving, markStaying } from './departure.js';
import { later } from './guard/hooks.js';
import { host, session } from './host.js';

// A caller in the page needs a moment to take the result before the page goes.
const HEAD_START = 50;

/** @type {Record<string, {status: string, note?: string} | undefined>} What becomes of the last action, by why the page stayed. */
const ENDINGS = {
  download: { status: 'done', note: 'The site answered with a file to download, which goes to the person\u2019s browser. The page stays as it was.' },
  empty: { status: 'done', note: 'The site accepted the request and answered with no content. The page stays as it was.' },
  refused: { status: 'declined', note: 'The site asked whether to leave the page, and the person stayed. The request did not go.' },
  routed: { status: 'done' },
};

/** @param {Outgoing} [request] */
export function depart(request) {
  if (!request) return;
  markLeaving();
  const watch = new AbortController();
  const { signal } = watch;
  /** @type {Promise<string>} */
  const stays = new Promise((resolve) => {
    askProxy(request.url, '', '', signal).then((answer) => answer && resolve(answer.kind));
    later(HEAD_START, () => {
      watchPage(resolve, signal);
      request.send();
    });
  });
  const hasStayed = stays.then((why) => {
    watch.abort();
    markStaying();
    const last = session('last');
    if (last?.status === 'navigating') session('last', { ...last, ...ENDINGS[why] });
    return why !== 'left';
  });
  host.departing?.(hasStayed);
}

/** @type {(end: (why: string) => void, signal: AbortSignal) => void} */
function watchPage(end, signal) {
  const { navigation } = /** @type {any} */ (window);
  /** @type {BeforeUnloadEvent | undefined} */
  let question;
  addEventListener('beforeunload', (event) => (question = event), { signal });
  // The back/forward cache may bring this page back.
  addEventListener('pagehide', () => end('left'), { signal });
  navigation?.addEventListener('navigatesuccess', () => end('routed'), { signal });
  navigation?.addEventListener('navigateerror', () => {
    if (question?.defaultPrevented || question?.returnValue) end('refused');
    else markStaying();
  }, { signal });
}
