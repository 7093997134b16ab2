# shellcheck shell=bash

install_site() {
  apt_install syncthing
}

installed() { [[ -x /usr/bin/syncthing ]]; }

serve_site() {
  credentials=(-u "admin:$password")
  export HOME=$state STNOUPGRADE=1 STNORESTART=1
  syncthing generate --home="$state/other" --no-default-folder --skip-port-probing
  syncthing generate --home="$state/home" --no-default-folder --skip-port-probing --gui-user=admin --gui-password="$password"
  local option folder
  # It syncs with nobody: no listener but a socket file, no discovery, relays, reports or upgrades.
  for option in listenAddress=unix://$state/sync.sock globalAnnounceEnabled=false localAnnounceEnabled=false \
    relaysEnabled=false natEnabled=false urAccepted=-1 crashReportingEnabled=false autoUpgradeIntervalH=0 \
    startBrowser=false stunKeepaliveStartS=0 announceLANAddresses=false; do
    sed -i "s|<${option%%=*}>[^<]*<|<${option%%=*}>${option#*=}<|" home/config.xml
  done
  sed -i "s|<address>127.0.0.1:8384<|<address>127.0.0.1:$port<|; /unackedNotificationID/d" home/config.xml
  syncthing serve --home="$state/home" --no-browser --no-restart --no-upgrade &
  await answers
  api() {
    fetch -H "X-API-Key: $(sed -n 's|.*<apikey>\(.*\)</apikey>|\1|p' home/config.xml)" "$url/rest/config/$1" -d "$2"
  }
  for folder in Invoices Manuals; do
    mkdir $folder && echo hello >$folder/readme.txt
    api folders "{\"id\": \"${folder,,}\", \"label\": \"$folder\", \"path\": \"$state/$folder\"}"
  done
  api devices "{\"deviceID\": \"$(syncthing serve --home="$state/other" --device-id)\", \"name\": \"Dock laptop\"}"
}
