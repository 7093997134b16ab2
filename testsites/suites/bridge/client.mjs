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

const commands = {
  async connect({ url, headers, command, args }) {
    await client.connect(url ? new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }) : new StdioClientTransport({ command, args }));
    return { instructions: client.getInstructions() };
  },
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
