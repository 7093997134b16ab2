// Lets the page go once an action's result is delivered, and corrects that result if the page turns out to stay.
import { askProxy } from './answers.js';
import { markLeaving, markStaying } from './departure.js';
import { later } from './guard/hooks.js';
import { host, session } from './host.js';

// A caller in the page needs a moment to take the result before the page goes.
const HEAD_START = 50;
// A navigation that fails later than this after "Leave site?" was stopped in another way, and may have been sent.
const REFUSAL_TIME = 200;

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
  const stays = sendAndWatch(request).then((why) => {
    markStaying();
    if (!ENDINGS[why]) return false;
    const last = session('last');
    if (last?.status === 'navigating') session('last', { ...last, ...ENDINGS[why] });
    return true;
  });
  host.departing?.(stays);
}

/** @type {(request: Outgoing) => Promise<string>} Resolves to how the navigation ended. */
async function sendAndWatch(request) {
  const watch = new AbortController();
  const answer = askProxy(request.url, '', '', watch.signal);
  await later(HEAD_START);
  const seen = await new Promise((resolve) => {
    answer.then((given) => given && resolve(given.kind));
    watchPage(resolve, watch.signal);
    request.send();
  });
  watch.abort();
  return (await answer)?.kind ?? seen;
}

/** @type {(end: (why: string) => void, signal: AbortSignal) => void} */
function watchPage(end, signal) {
  const { navigation } = /** @type {any} */ (window);
  /** @type {BeforeUnloadEvent | undefined} Set until just after the person has answered it. */
  let question;
  addEventListener('beforeunload', async (event) => {
    question = event;
    await later(0);
    await later(REFUSAL_TIME);
    question = undefined;
  }, { signal });
  // The back/forward cache may bring this page back.
  addEventListener('pagehide', () => end('left'), { signal });
  navigation?.addEventListener('navigatesuccess', () => end('routed'), { signal });
  const onError = () => (question?.defaultPrevented || question?.returnValue ? end('refused') : markStaying());
  // An earlier download fails as this navigation begins.
  navigation?.addEventListener('navigate', () => navigation.addEventListener('navigateerror', onError, { signal }), { signal });
}
