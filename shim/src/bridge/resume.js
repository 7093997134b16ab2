// The page at which a connection goes on: it makes this tab the agent's, and opens the site.
import { currentConnection, rememberTab } from './connection.js';
import { isEnded, send } from './link.js';
import { part, useOwnPage } from './page.js';

async function start() {
  useOwnPage();
  const connection = currentConnection();
  const hasEnded = !connection || connection.isEnding || (await send(connection.secret, 'poll', { passive: true }).then(() => false, isEnded));
  if (hasEnded) {
    part('unconnected').hidden = false;
    return;
  }
  rememberTab(connection.secret, { claim: true });
  location.replace(part('open').href);
}

start();
