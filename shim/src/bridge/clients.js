// How each common MCP client is told of a server.

/** @param {unknown} value */
const json = (value) => JSON.stringify(value, null, 2);

/**
 * @param {URL} endpoint
 * @param {string} token
 * @returns {{client: string, where: string, text: string}[]}
 */
export function configurations(endpoint, token) {
  const url = endpoint.href, authorization = 'Bearer ' + token, headers = { Authorization: authorization };
  const name = /^[\d.]+$|^\[/.test(endpoint.hostname) ? 'site' : endpoint.hostname.replace(/^www\./, '').split('.')[0].replace(/[^\w-]/g, '');
  const server = { type: 'http', url, headers };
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
    text: `[mcp_servers.${name}]\nurl = "${url}"\nhttp_headers = { Authorization = "${authorization}" }\ntool_timeout_sec = 180`,
  }];
}
