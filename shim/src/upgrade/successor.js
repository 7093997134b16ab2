// Hands a page over to the scripts of the release that the server runs now. Boot stays, and everything else is loaded anew.
import { failure, host } from '../host.js';

const SUFFIX = '-next';
// Replicas of two releases may answer in turn.
const MOST_HANDOVERS = 4;

/** @type {Promise<typeof import('../core.js')> | undefined} */
let core;

export const isHandedOver = () => !!core;

/** A guard that is in place cannot be taken out again, and would hold what its successor sends. */
export const canHandOver = () => isHandedOver() || (!host.hooks.fetch && import.meta.url.split(SUFFIX).length <= MOST_HANDOVERS);

/** Browsers keep one module for each address, and the server gives its own under any version's. */
export function successor() {
  core ??= import(import.meta.url.replace('/upgrade/successor.js', SUFFIX + '/core.js')).then((module) => {
    // This page has its inspector already.
    host.config.inspector = host.config.console = false;
    module.connect(host);
    return module;
  });
  return core;
}

/** @type {(call: Pick<import('../core.js').Call, 'tool' | 'args' | 'signal'>) => Promise<Result>} */
export const handOver = ({ tool, args, signal }) =>
  successor().then((next) => next.call(tool, args, signal), () => failure('unavailable', 'The tools could not be loaded. Load the page again.'));
