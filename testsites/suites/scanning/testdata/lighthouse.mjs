// Runs the Lighthouse that Chrome's MCP server bundles, and leaves its report.json in a folder.
import { createRequire } from 'node:module';

const [url, outputDirPath, chromium, ...flags] = process.argv.slice(2);
const require = createRequire(import.meta.url);
const { Client } = require('@modelcontextprotocol/sdk/client/index.js');
const { StdioClientTransport } = require('@modelcontextprotocol/sdk/client/stdio.js');

const client = new Client({ name: 'test', version: '1' });
await client.connect(new StdioClientTransport({
  command: new URL('../../../node_modules/.bin/chrome-devtools-mcp', import.meta.url).pathname,
  args: [
    '--headless', '--isolated', '--no-usage-statistics', '--no-performance-crux',
    '--executablePath', chromium, ...flags.map((flag) => '--chromeArg=' + flag),
  ],
  env: { ...process.env, CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1' },
  stderr: 'ignore',
}));
for (const [name, input] of [['navigate_page', { type: 'url', url }], ['lighthouse_audit', { outputDirPath }]]) {
  const { content, isError } = await client.callTool({ name, arguments: { pageId: 1, ...input } }, undefined, { timeout: 180_000 });
  if (isError) {
    console.error(content[0].text);
    process.exitCode = 1;
  }
}
await client.close();
