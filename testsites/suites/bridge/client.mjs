// An MCP client on the official TypeScript SDK, for the Go tests to steer. Each line of its input is
// a command, and each line of its output an answer or a notification.
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';

const say = (message) => process.stdout.write(JSON.stringify(message) + '\n');
const client = new Client({ name: 'tests', version: '1' });
const calls = new Map();
client.setNotificationHandler(ToolListChangedNotificationSchema, () => say({ changed: true }));

// What an OAuth client stores.
const kept = {};
const authProvider = (callback) => ({
  redirectUrl: callback,
  clientMetadata: { client_name: 'Test agent', redirect_uris: [callback] },
  clientInformation: () => kept.client,
  saveClientInformation: (value) => (kept.client = value),
  tokens: () => kept.tokens,
  saveTokens: (value) => (kept.tokens = value),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (value) => (kept.verifier = value),
  redirectToAuthorization: (address) => (kept.consentAddress = address.href),
  invalidateCredentials: () => delete kept.tokens,
});
let newTransport;

const commands = {
  async connect({ url, headers, callback, command, args }) {
    const options = { requestInit: { headers }, authProvider: callback && authProvider(callback) };
    newTransport = () => (url ? new StreamableHTTPClientTransport(new URL(url), options) : new StdioClientTransport({ command, args }));
    try {
      await client.connect(newTransport());
    } catch (error) {
      if (!kept.consentAddress) throw error;
    }
    return { instructions: client.getInstructions() };
  },
  consentAddress: () => kept.consentAddress,
  async authorize({ code }) {
    await newTransport().finishAuth(code);
    if (!client.transport) await client.connect(newTransport());
    return {};
  },
  spoilAccessToken: () => (kept.tokens.access_token = 'expired'),
  list: () => client.listTools(),
  call(params, id) {
    calls.set(id, new AbortController());
    return client.callTool(params, undefined, { signal: calls.get(id).signal, onprogress: ({ message }) => say({ progress: message }) });
  },
  cancel: ({ id }) => calls.get(id).abort(),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, command, params } = JSON.parse(line);
  Promise.resolve(commands[command](params, id)).then((result) => say({ id, result }), (error) => say({ id, error: String(error) }));
}
await client.close();
process.exit();
