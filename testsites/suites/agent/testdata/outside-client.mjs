// Lists and calls the demo's tools through Chrome's own MCP server, and prints what it was told.
import { createRequire } from 'node:module';

const [url, chromium, ...flags] = process.argv.slice(2);
const require = createRequire(import.meta.url);
const { Client } = require('@modelcontextprotocol/sdk/client/index.js');
const { StdioClientTransport } = require('@modelcontextprotocol/sdk/client/stdio.js');

const client = new Client({ name: 'test', version: '1' });
await client.connect(new StdioClientTransport({
  command: new URL('../../../node_modules/.bin/chrome-devtools-mcp', import.meta.url).pathname,
  args: [
    '--headless', '--isolated', '--categoryExperimentalWebmcp', '--no-usage-statistics', '--no-performance-crux',
    '--executablePath', chromium, ...flags.map((flag) => '--chromeArg=' + flag),
  ],
  env: { ...process.env, CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1' },
  stderr: 'ignore',
}));

async function show(name, input) {
  const { content } = await client.callTool({ name, arguments: { pageId: 1, ...input } });
  console.log(content.map((part) => part.text).join('\n'));
}

await show('navigate_page', { type: 'url', url });
await show('list_webmcp_tools');
await show('execute_webmcp_tool', { toolName: 'find_on_page', input: JSON.stringify({ query: 'stapler' }) });
await show('execute_webmcp_tool', { toolName: 'search_products', input: JSON.stringify({ q: 'film' }) });
await client.close();
