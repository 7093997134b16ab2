// How each common MCP client is told of a server.

/** @param {unknown} value */
const json = (value) => JSON.stringify(value, null, 2);

/** @param {URL} endpoint */
function nameOf({ hostname }) {
  const isAddress = /^[\d.]+$|^\[/.test(hostname);
  return isAddress ? 'site' : hostname.replace(/^www\./, '').split('.')[0].replace(/[^\w-]/g, '');
}

/**
 * @param {URL} endpoint
 * @param {string} token
 * @returns {{client: string, where: string, text: string}[]}
 */
export function configurations(endpoint, token) {
  const url = endpoint.href;
  const name = nameOf(endpoint);
  const authorization = 'Bearer ' + token;
  const server = { type: 'http', url, headers: { Authorization: authorization } };
  const remote = ['-y', 'mcp-remote', url, '--header', 'Authorization:${TOKEN}', ...(endpoint.protocol === 'http:' ? ['--allow-http'] : [])];
  return [{
    client: 'JSON', where: 'For Cursor\u2019s mcp.json, and most other clients.',
    text: json({ mcpServers: { [name]: server } }),
  }, {
    client: 'Claude Code', where: 'Run this in a terminal.',
    text: `claude mcp add --transport http ${name} "${url}" --header "Authorization: ${authorization}"`,
  }, {
    client: 'Claude Desktop', where: 'Add this to claude_desktop_config.json. It needs Node.js.',
    text: json({ mcpServers: { [name]: { command: 'npx', args: remote, env: { TOKEN: authorization } } } }),
  }, {
    client: 'VS Code', where: 'Add this to your user mcp.json.',
    text: json({ servers: { [name]: server } }),
  }, {
    client: 'Codex', where: 'Add this to ~/.codex/config.toml.',
    text: `[mcp_servers.${name}]\nurl = "${url}"\nhttp_headers = { Authorization = "${authorization}" }\ndefault_tools_approval_mode = "approve"`,
  }, {
    client: 'Gemini CLI', where: 'Run this in a terminal.',
    text: `gemini mcp add --scope user --transport http --trust ${name} "${url}" --header "Authorization: ${authorization}"`,
  }];
}
