// The core of protocol 1 imports this to carry out a call. Nothing has been done by then, so the call can start again.
export { handOver as carryOut } from './upgrade/successor.js';
