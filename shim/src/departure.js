// Remembers that the page is on its way out: from a "navigating" result until it has gone, or has turned out to stay.

// A download from another origin leaves the page in place without a word, so calls resume this many milliseconds into a departure.
const READS_RESUME = 1500;
const WRITES_RESUME = 5000;

let leavingSince = 0;

export function markLeaving() {
  leavingSince = Date.now();
}

export function markStaying() {
  leavingSince = 0;
}

/** @type {(tool: ToolDefinition) => boolean} Reports whether a call of this tool must wait for the next page. */
export const awaitsNextPage = (tool) => Date.now() - leavingSince < (tool.annotations?.readOnlyHint ? READS_RESUME : WRITES_RESUME);
