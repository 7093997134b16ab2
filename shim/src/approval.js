// Asks the person, and sees to it that the answer is about the page as it still is.
import { hasLostTarget } from './engine.js';
import { readField } from './fields/read.js';
import { pending } from './guard/state.js';
import { forgetStorage } from './guard/storage.js';
import { approve } from './guard/unapproved.js';
import { host, invoke, session } from './host.js';
import { goesAhead } from './outcome.js';
import { followTwins } from './page/twins.js';
import { numberOf } from './snapshot.js';
import { clearTrail, withTrail } from './trail.js';

const RECHECK = 200;
const MOST_ALLOWANCES = 200;

/** @type {(control: any) => boolean} A hidden input with no name is a script's own note, such as a lock that it keeps renewing. */
const mayBeSent = (control) => control.localName !== 'fieldset' && (control.type !== 'hidden' || !!control.name);

/**
 * Writes down everything that decides what an action sends.
 * @param {Act} act
 * @param {import('./snapshot.js').Snapshot['element']} element
 */
function fingerprint(act, element) {
  const [target, form, row] = [act.element, act.form, act.row].map(element);
  /** @type {any[]} */
  const owned = form?.localName === 'form' ? [...Reflect.get(HTMLFormElement.prototype, 'elements', form)] : [];
  const controls = [...new host.builtins.Set([...owned, ...(act.covers ?? []).map(element)])];
  const attributes = ['href', 'action', 'method', 'formaction', 'formmethod', 'name', 'value', 'onclick'];
  return host.stringify([
    location.pathname, row?.textContent, target !== form && target?.textContent,
    [target, form].map((part) => part && [part.isConnected, attributes.map((name) => invoke(part, 'getAttribute', name))]),
    // An editor copies its text to a textarea whenever it likes, so the editor is what counts.
    controls.filter(mayBeSent).map((control) => [
      control.name, control.checked ?? control.ariaChecked, control.type !== 'submit' && control.disabled,
      control.selectedOptions ? [...control.selectedOptions].map((option) => option.value) : readField(control),
    ]),
  ]);
}

/**
 * Asks if the act has a prompt, and reports whether it may go ahead. The values that it covers are then approved.
 * @param {import('./action.js').Action} action
 * @param {import('./engine.js').Answer} answer
 */
export async function isApproved(action, answer) {
  const { call, outcome } = action;
  const decision = call.signal?.aborted && !call.acted ? 'aborted' : await askForApproval(call, answer);
  if (decision) outcome.decision = decision;
  action.commits ||= answer.act?.commits;
  if (!goesAhead(decision)) return false;
  if (decision) {
    action.approval = decision;
    forgetStorage();
  }
  const covered = new host.builtins.Set(answer.act?.how === 'drop' ? [] : answer.act?.covers?.map(answer.snapshot.element));
  approve((control) => covered.has(control));
  return true;
}

/** @type {() => Allowance[]} */
const allowances = () => session('allowances') ?? [];

/** Keeps what the person has allowed in sight, for as long as an agent acts. */
export async function showAllowances() {
  if (allowances().length) (await import('./ui/allowed.js')).showAllowed();
}

/** @type {(target: Element | null) => boolean} Reports a button that came into sight with the action that is pending. */
function hasJustAppeared(target) {
  if (!pending || !target) return false;
  const { count, hidden } = pending.before;
  return numberOf(target) > count || hidden.has(target) || hasJustAppeared(target.parentElement);
}

/**
 * Resolves to "approved", "always" or "remembered" if the act may go ahead, and else to why not.
 * @param {import('./core.js').Call} call
 * @param {import('./engine.js').Answer} answer
 * @returns {Promise<string>}
 */
async function askForApproval(call, answer) {
  const { act, snapshot } = answer;
  if (hasLostTarget(answer)) return 'changed';
  if (!act?.prompt) return '';
  if (act.confirms && hasJustAppeared(snapshot.element(act.element))) return 'approved';
  if (allowances().some(({ key }) => key === act.remember?.key)) return 'remembered';
  const asAsked = fingerprint(act, snapshot.element);
  const follow = followTwins(act, snapshot);
  function hasChanged() {
    follow();
    return fingerprint(/** @type {Act} */ (act), snapshot.element) !== asAsked;
  }
  const waiting = new AbortController();
  const { signal } = waiting;
  const timer = setInterval(() => hasChanged() && waiting.abort('changed'), RECHECK);
  call.signal?.addEventListener('abort', () => waiting.abort('aborted'), { signal });
  // A call that is still pending when its page goes is never answered.
  addEventListener('beforeunload', () => waiting.abort('unloaded'), { signal });
  if (call.signal?.aborted) waiting.abort('aborted');
  call.asked = true;
  call.report('waiting');
  try {
    const prompt = withTrail(act.prompt, call, snapshot.element);
    const subject = [...(prompt.subject ?? []), ...(prompt.values ?? []).filter((value) => value.changed).map((value) => value.element)];
    const decision = await (await import('./ui/panel.js')).askPerson(prompt, signal, subject.map(snapshot.element));
    if (decision === 'withdrawn') return signal.reason ?? 'unloaded';
    if (decision !== 'approved' && decision !== 'always') return decision;
    if (hasChanged()) return 'changed';
    clearTrail();
    if (decision === 'always' && act.remember) {
      session('allowances', [...allowances().slice(-MOST_ALLOWANCES), act.remember]);
      showAllowances();
    }
    return decision;
  } finally {
    clearInterval(timer);
    waiting.abort();
    call.report('running');
  }
}
