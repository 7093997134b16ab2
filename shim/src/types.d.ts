declare module '*.css.js' {
  const text: string;
  export default text;
}

/** A tool's definition, as the engine writes it. */
interface ToolDefinition {
  name: string;
  title?: string;
  description: string;
  inputSchema?: object;
  outputSchema?: object;
  annotations?: { readOnlyHint?: boolean; untrustedContentHint?: boolean; consequentialHint?: boolean };
  key?: string;
  /** Set for a built-in tool that only reads, and so need not wait for other calls. */
  isRead?: boolean;
  /** The folder whose call.js carries out a built-in tool, if the usual steps do not. */
  module?: string;
}

type Execute = (input: any, options?: { signal?: AbortSignal }) => any;

/** A tool that a page script gave to AgentReady.register. */
interface PageTool extends ToolDefinition {
  execute: Execute;
}

interface Manifest {
  tools: ToolDefinition[];
  secret?: string[];
  journeys?: string[];
  shown?: number;
}

/** Built into the boot script by the proxy. */
interface BootConfig {
  /** The effect is 0 for reading, 1 for changing the page and 2 for what may have consequences. */
  tools: [name: string, description: string, effect: number, properties: Record<string, object>, required?: string[] | null, module?: string][];
  inspector: boolean;
  console?: boolean;
  eager?: string[];
  resume?: Record<string, string>;
}

interface Result {
  status: string;
  isError?: boolean;
  message?: string;
  [more: string]: unknown;
}

interface Activity {
  tool: string;
  time: number;
  status: string;
  message?: string;
}

/** What the boot script shares with the modules. The page never gets hold of it. */
interface Host {
  config: BootConfig;
  builtinTools: ToolDefinition[];
  /** The built-ins as they were before the page's scripts ran. */
  builtins: Pick<typeof globalThis, 'Map' | 'Set' | 'URL' | 'Request' | 'FormData' | 'Event' | 'fetch'>;
  stringify(value: unknown): string;
  parse: typeof JSON.parse;
  /** The visitor's display preferences, once there are any. */
  sheet?: CSSStyleSheet;
  manifest?: Manifest;
  setManifest(manifest: Manifest): Promise<unknown>;
  /** Fields that have been password fields, the latest last. */
  passwords: Set<HTMLInputElement>;
  /** What has been given a listener for the pointer's buttons, and what has one for scrolling or coming into view. */
  listening: Record<'pointer' | 'scroll', WeakSet<object>>;
  /** The declarative attributes that were taken off forms. */
  declared: WeakMap<Element, string[][]>;
  /** Starts watching a frame or a shadow root. It is safe to repeat. Without `nodes`, those that come and go are watched only once a document is parsed. */
  watch(root: Document | ShadowRoot, nodes?: boolean): void;
  /** What boot has noted for the guard: the page's own POSTs, the last large body for a few addresses, the fields that a person has edited, and each worker's script. */
  past: {
    sent: [url: string, body: string][];
    documents?: SentDocument[];
    lastWritten?: string;
    edited: Set<unknown>;
    workers: WeakMap<object, string>;
    wasUsed?: boolean;
    isUnguarded?: boolean;
  };
  /** Says that forms have come or gone. */
  changed(): void;
  /** Each, once it is set, is called in place of fetch, submit or sendBeacon. */
  hooks: Record<string, (original: Function, self: any, args: any[], view: any) => any>;
  /** Called just before an action's navigation is sent. `stays` resolves to true should the page turn out to remain. */
  departing?(stays: Promise<boolean>): void;
  /** Set while an MCP client is connected. It ends the connection, which withdraws the client's questions. */
  disconnect?(): void;
  /** Called when the tools or the activity change. */
  listeners: (() => void)[];
  activity: Activity[];
  inspect(): { api: 'native' | 'fallback'; tools: ToolDefinition[]; activity: Activity[] };
  getTools(): Promise<ToolDefinition[]>;
  /** Our tools, each with the name that it has in the page. */
  registered(): { name: string; tool: ToolDefinition }[];
  /** What the site's scripts have registered on the model context, by name. */
  siteTools: Map<string, { tool: PageTool; signal?: AbortSignal }>;
  execute(tool: ToolDefinition, input?: any, options?: { signal?: AbortSignal }): Promise<Result>;
  executeTool(name: string, input?: any, options?: { signal?: AbortSignal }): Promise<Result>;
}

/** The engine's reply to one step of a call. synth/protocol.go explains each member. */
interface Reply {
  result?: Result;
  plan?: { form?: number };
  fill?: boolean;
  writes?: { element: number; value: import('./fields/read.js').Value }[];
  undo?: boolean;
  ifNotUndone?: Result;
  act?: Act;
  touched?: number[];
  trail?: { values?: import('./ui/prompt.js').Value[]; button?: string; row?: string };
  prepared?: { form: number; button?: number; needs: string[] };
  manifest?: Manifest;
  prints?: Record<string, string>;
  last?: object;
  again?: 'memory' | 'change' | 'rows';
  near?: number;
  scroll?: { lists: number[]; until?: string[] };
  steps?: import('./reader.js').Run['remaining'];
  recorded?: { recording: object; draft: import('./record/recorder.js').Draft; steps?: Reply['steps'] };
  seen?: { page: boolean; menus?: string[] };
  places?: import('./reader.js').Place[];
  display?: { store: import('./display/state.js').Store; hidden: number[]; placements: import('./display/layout.js').Placement[] };
}

/** One press of a key. */
interface Stroke extends EventModifierInit {
  key: string;
  code: string;
  keyCode: number;
  charCode?: number;
}

interface Act {
  how: 'click' | 'keys' | 'enter' | 'open' | 'back' | 'fetch' | 'run' | 'nothing' | 'release' | 'park' | 'drop';
  element?: number;
  form?: number;
  gesture?: { how: string; onto?: number; by?: [number, number]; words?: string; avoid?: number[] };
  keys?: Stroke[];
  edits?: number;
  url?: string;
  fetch?: string[];
  prompt?: import('./ui/prompt.js').Prompt;
  cleared?: boolean;
  covers?: number[];
  row?: number;
  remember?: Allowance;
  approval?: object;
  confirms?: boolean;
  commits?: boolean;
  guarded?: boolean;
  harmless?: boolean;
  noReload?: boolean;
  search?: boolean;
}

/** A kind of request that the person has allowed for the tab. */
interface Allowance {
  key: string;
  label: string;
  rule?: string;
}

/** Whose doing a request is that comes when no call is watching. */
type LateCause = 'action' | 'person' | 'unknown';

interface Outcome {
  skipped?: number[];
  still?: boolean;
  decision?: string;
  navigation?: string;
  statuses: number[];
  alerts: string[];
  refusal?: string;
  cover?: number;
  unmoved?: boolean;
  window?: { url: string; isBlocked: boolean };
  isLoading?: boolean;
  submits?: boolean;
  rejected?: boolean;
  blocked?: boolean;
  moved?: boolean;
  error?: string;
  output?: unknown;
  fetched?: { url: string; body: string }[];
}

/** A request that the page started, and that has not gone yet. */
interface Outgoing {
  kind: 'form' | 'navigation' | 'fetch' | 'beacon' | 'socket' | 'image' | 'worker' | 'confirm';
  method: string;
  url: string;
  /** The body as text, or null if it cannot be read. */
  body: string | null | Promise<string | null>;
  form?: HTMLFormElement;
  submitter?: HTMLElement | null;
  /** The image that would load it. */
  element?: Element;
  /** Set once it is known to change nothing, whatever its method. */
  isHarmless?: boolean;
  /** Set if sending it replaces the top document. */
  leaves?: boolean;
  /** Sends it. A promise gives the HTTP status, or 0 if there was no answer. */
  send(): Promise<number> | void;
  /** Tells the page that it failed. */
  drop?(): void;
  /** Reads a form's entries again. */
  refresh?(): void;
}

/** A large body that the page has written. It has its method only once the server has accepted it. */
type SentDocument = [url: string, body: string, savedBy?: string];
