// What document.modelContext must do, whether it is the browser's or ours. Each probe is [name, expected, run].
// A rejection counts as its error's name. Where the draft has renamed an error since Chromium 156, either name passes.
const context = document.modelContext;
let count = 0;
const tool = (more) => ({ name: 'probe' + ++count, description: 'A probe.', execute: () => 'ran', ...more });
const find = async (name) => (await context.getTools()).find((entry) => entry.name === name);
const register = (more, options) => context.registerTool(tool(more), options);
async function listed(more, options) {
  const made = tool(more);
  await context.registerTool(made, options);
  return find(made.name);
}
const run = async (execute, ...rest) => context.executeTool(await listed({ execute }), ...rest);
const next = (type) => new Promise((resolve) => context.addEventListener(type, resolve, { once: true }));
const circular = {};
circular.self = circular;

const probes = [
  ['is an event target', true, () => context instanceof EventTarget],
  ['has event handlers', [null, null, null], () => [context.ontoolchange, context.ontoolactivated, context.ontoolcancel]],
  ['registration gives nothing', 'undefined', async () => typeof await register()],
  ['no tool', 'TypeError', () => context.registerTool()],
  ['no name', 'TypeError', () => register({ name: undefined })],
  ['no description', 'TypeError', () => register({ description: undefined })],
  ['no execute', 'TypeError', () => register({ execute: undefined })],
  ['an empty name', 'InvalidStateError', () => register({ name: '' })],
  ['a name with a space', 'InvalidStateError', () => register({ name: 'a b' })],
  ['a long name', 'InvalidStateError', () => register({ name: 'a'.repeat(129) })],
  ['an empty description', 'InvalidStateError', () => register({ description: '' })],
  ['a name twice', 'InvalidStateError', () => register({ name: 'twice' }).then(() => register({ name: 'twice' }))],
  ['a schema that is text', 'TypeError', () => register({ inputSchema: 'text' })],
  ['a circular schema', 'TypeError', () => register({ inputSchema: circular })],
  ['exposed to all', 'SecurityError', () => register({}, { exposedTo: ['*'] })],
  ['exposed to plain HTTP', 'SecurityError', () => register({}, { exposedTo: ['http://example.com'] })],
  ['exposed to HTTPS', true, async () => !!(await listed({}, { exposedTo: ['https://example.com'] }))],
  ['aborted before', 'AbortError', () => register({}, { signal: AbortSignal.abort() })],
  ['aborted meanwhile', 'AbortError', () => {
    const control = new AbortController();
    const registering = register({}, control);
    control.abort();
    return registering;
  }],
  ['a name is free at once', 'second', async () => {
    const control = new AbortController();
    await register({ name: 'again' }, control);
    control.abort();
    return (await listed({ name: 'again', description: 'second' })).description;
  }],
  ['toolchange comes later, but before the promise', [0, 1], async () => {
    await context.getTools();
    let events = 0;
    context.ontoolchange = () => events++;
    const registering = register();
    const atOnce = events;
    await registering;
    context.ontoolchange = null;
    return [atOnce, events];
  }],
  ['the list is sorted', true, async () => {
    const names = (await context.getTools()).map((entry) => entry.name);
    return names.join() === [...names].sort().join();
  }],
  ['an entry', ['Title', location.origin, true], async () => {
    const entry = await listed({ title: 'Title' });
    return [entry.title, entry.origin, (entry.source ?? entry.window) === window];
  }],
  ['what is absent', ['', null, null], async () => {
    const entry = await listed();
    return [entry.title, entry.inputSchema ?? null, entry.annotations ?? null];
  }],
  ['annotations', [true, false, false, 'undefined'], async () => {
    const { annotations } = await listed({ annotations: { readOnlyHint: 1, other: true } });
    return [annotations.readOnlyHint, annotations.untrustedContentHint, annotations.consequentialHint, typeof annotations.other];
  }],
  ['the schema is a copy', { type: 'object' }, async () => {
    const inputSchema = { type: 'object' };
    const { name } = await listed({ inputSchema });
    inputSchema.type = 'changed';
    return (await find(name)).inputSchema;
  }],
  ['a name is no tool', 'TypeError', async () => context.executeTool((await listed()).name)],
  ['text is no input', 'TypeError', () => run(() => 1, '{}')],
  ['null is no input', 'TypeError', () => run(() => 1, null)],
  ['no input', '{}', () => run((input) => input)],
  ['the input goes through JSON', 'string', () => run((input) => typeof input.day, { day: new Date() })],
  ['results', ['text', '{"a":1}', '7', 'null', 'undefined', 'Operation succeeded'], () =>
    Promise.all(['text', { a: 1 }, 7, null, undefined, ''].map((value) => run(() => value)))],
  ['a tool that throws', /^(Unknown|Operation)Error$/, () => run(() => Promise.reject(new RangeError()))],
  ['a circular result', /^(Unknown|Operation)Error$/, () => run(() => circular)],
  ['what it threw is hidden', false, () => run(() => Promise.reject(new Error('hunter2'))).catch((error) => error.message.includes('hunter2'))],
  ['a tool that has gone', /^(Unknown|NotFound)Error$/, async () => {
    const control = new AbortController();
    const entry = await listed({}, control);
    control.abort();
    return context.executeTool(entry);
  }],
  ['a call outlasts its tool', 'false', async () => {
    const control = new AbortController();
    return context.executeTool(await listed({ execute: (_, { signal }) => (control.abort(), signal.aborted) }, control));
  }],
  ['a call that is aborted before', 'AbortError', () => run(() => 1, {}, { signal: AbortSignal.abort() })],
  ['a call that is aborted meanwhile', ['mine', 'slow', 'slow', true], async () => {
    const control = new AbortController();
    const { promise: started, resolve } = Promise.withResolvers();
    const entry = await listed({ name: 'slow', execute: (_, { signal }) => new Promise(() => resolve(signal)) });
    const events = [next('toolactivated'), next('toolcancel')];
    const calling = context.executeTool(entry, {}, control).catch((reason) => reason);
    const signal = await started;
    control.abort('mine');
    return [await calling, (await events[0]).toolName, (await events[1]).toolName, signal.aborted];
  }],
];

/** Returns a line for each probe that fails. */
window.runProbes = async () => {
  const failures = [];
  for (const [name, expected, probe] of probes) {
    const got = await Promise.resolve().then(probe).catch((error) => error.name);
    const passes = expected instanceof RegExp ? expected.test(got) : JSON.stringify(got) === JSON.stringify(expected);
    if (!passes) failures.push(`${name}: got ${JSON.stringify(got)}`);
  }
  return failures;
};
