# shellcheck shell=bash

install_site() {
  npm install --prefix "$cache/nodered" --no-audit --no-fund --ignore-scripts node-red@4.1
}

installed() { [[ -e $cache/nodered/node_modules/node-red ]]; }

serve_site() {
  cat >settings.js <<EOF
module.exports = {
  uiHost: '127.0.0.1', uiPort: $port, flowFile: 'flows.json', credentialSecret: 'realsite',
  adminAuth: { type: 'credentials', users: [{ username: 'admin', permissions: '*',
    password: require('$cache/nodered/node_modules/bcryptjs').hashSync('$password', 8) }] },
  telemetry: { enabled: false, updateNotification: false },
  externalModules: { autoInstall: false, palette: { allowInstall: false }, modules: { allowInstall: false } },
  editorTheme: { tours: false, palette: { catalogues: [] }, projects: { enabled: false } },
};
EOF
  cat >flows.json <<'EOF'
[{"id": "t1", "type": "tab", "label": "Stock", "env": [{"name": "SUPPLIER_API_KEY", "type": "str", "value": "k9Xv2mQ7rT4wZp8Lc3Nd"}]},
 {"id": "t2", "type": "tab", "label": "Returns"},
 {"id": "n1", "z": "t1", "type": "inject", "name": "Count now", "props": [{"p": "payload"}], "payload": "12", "payloadType": "num", "repeat": "", "crontab": "", "once": false, "x": 140, "y": 80, "wires": [["n2"]]},
 {"id": "n2", "z": "t1", "type": "function", "name": "Add reserve", "func": "msg.payload += 5;\nreturn msg;", "outputs": 1, "x": 330, "y": 80, "wires": [["n3"]]},
 {"id": "n3", "z": "t1", "type": "debug", "name": "Show total", "active": true, "tosidebar": true, "console": true, "complete": "payload", "x": 520, "y": 80, "wires": []}]
EOF
  node "$cache/nodered/node_modules/node-red/red.js" --no-telemetry --userDir "$state" --settings "$state/settings.js" &
}
