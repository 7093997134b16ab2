# shellcheck shell=bash

install_site() {
  apt_install "${php[@]}" php-sqlite3
  unpack mediawiki mediawiki mediawiki-classes
}

installed() { [[ -d $cache/mediawiki ]]; }

serve_site() {
  local app=$cache/mediawiki
  php "$app/maintenance/install.php" --confpath "$state" --dbtype sqlite --dbpath "$state/db" \
    --server "$url" --scriptpath '' --skins Vector --pass "$password" 'Operations Wiki' admin
  cat >>LocalSettings.php <<EOF
\$wgPingback = \$wgUseInstantCommons = \$wgEnableEmail = false;
\$wgCacheDirectory = '$state/cache';
\$wgUploadDirectory = '$state/uploads';
\$wgDBerrorLog = false;
\$wgDebugLogGroups = [];
\$wgExtensionDirectory = '$app/extensions-core';
\$wgExtensionAssetsPath = '/extensions-core';
wfLoadExtension('WikiEditor');
EOF
  export MW_CONFIG_FILE=$state/LocalSettings.php
  echo 'Backups run nightly. See [[Holidays]].' >Backups.txt
  echo 'No [[backups]] are checked on holidays.' >Holidays.txt
  php "$app/maintenance/importTextFiles.php" --user Admin --rc Backups.txt Holidays.txt
  start_php "$app"
}
