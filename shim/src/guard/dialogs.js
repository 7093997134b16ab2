// Takes part in a site's own alert(), confirm() and prompt() while an agent acts.
import { isPersonsTask, watching } from './attribution.js';
import { wrap } from './hooks.js';
import { renewUse } from './person.js';

/** @param {any} view */
export function hookDialogs(view) {
  const agents = () => (isPersonsTask() ? undefined : watching());
  view.addEventListener('invalid', () => {
    const capture = agents();
    if (capture) capture.outcome.rejected = true;
  }, true);
  wrap(view, 'alert', (alert, self, args) => {
    const capture = agents();
    if (capture) capture.outcome.alerts.push(String(args[0] ?? ''));
    else alert.apply(self, args);
  });
  for (const name of ['confirm', 'prompt']) {
    wrap(view, name, (ask, self, args) => {
      const capture = agents();
      const question = String(args[0] ?? '');
      const known = name === 'confirm' ? capture?.judges.answerConfirm(question) : undefined;
      if (known !== undefined) return known;
      // The question goes to the person, as the site meant it to.
      const answer = ask.apply(self, args);
      const isRefused = (answer ?? false) === false;
      if (capture && isRefused) capture.outcome.refusal = question;
      if (isPersonsTask()) renewUse();
      return answer;
    });
  }
}
