# shellcheck shell=bash

install_site() {
  command -v micromamba >/dev/null || die "Gitea comes from conda-forge: install micromamba first"
  micromamba create -y -q -p "$cache/gitea" -c conda-forge gitea=1.25
}

installed() { [[ -x $cache/gitea/bin/gitea ]]; }

serve_site() {
  credentials=(-u "admin:$password")
  export PATH=$cache/gitea/bin:$PATH GITEA_WORK_DIR=$state HOME=$state GITEA_I_AM_BEING_UNSAFE_RUNNING_AS_ROOT=true
  mkdir -p custom/conf
  cat >custom/conf/app.ini <<EOF
RUN_USER = $(id -un)
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = $port
DOMAIN = 127.0.0.1
ROOT_URL = $url/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = $state/site.db
[security]
INSTALL_LOCK = true
[repository]
DISABLE_MIGRATIONS = true
[openid]
ENABLE_OPENID_SIGNIN = false
[cron.update_checker]
ENABLED = false
EOF
  gitea migrate
  gitea admin user create --admin --username admin --password "$password" --email admin@example.test --must-change-password=false
  gitea admin user create --username carol --password "$password" --email carol@example.test --must-change-password=false
  gitea web &
  await answers
  local title
  api() { fetch -o /dev/null -H 'Content-Type: application/json' -X "$1" "$url/api/v1/$2" -d "$3"; }
  api POST user/repos '{"name": "warehouse", "auto_init": true, "readme": "Default", "issue_labels": "Default"}'
  api PUT repos/admin/warehouse/collaborators/carol '{"permission": "write"}'
  for title in 'Scanner drops Wi-Fi' 'Labels print twice' 'Order more pallets'; do
    api POST repos/admin/warehouse/issues "{\"title\": \"$title\", \"body\": \"Seen in aisle 4.\\n\\n- [ ] Reproduce\\n- [ ] Mend\"}"
  done
  api POST repos/admin/warehouse/contents/shifts.txt \
    "{\"new_branch\": \"shifts\", \"message\": \"Add the shifts\", \"content\": \"$(echo 'Early: 6 to 14' | base64)\"}"
  api POST repos/admin/warehouse/pulls '{"title": "Add the shifts", "head": "shifts", "base": "main"}'
}
