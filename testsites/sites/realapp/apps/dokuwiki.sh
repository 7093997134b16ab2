# shellcheck shell=bash

install_site() {
  apt_install "${php[@]}" dokuwiki
}

installed() { [[ -e /usr/share/dokuwiki/doku.php ]]; }

serve_site() {
  mkdir -p conf data/{attic,cache,index,locks,log,media,media_attic,media_meta,meta,pages,tmp}
  cp /etc/dokuwiki/{manifest.json,plugins.php,plugins.required.php} conf
  echo "<?php define('DOKU_CONF', '$state/conf/');" >prepend.php
  cat >conf/local.php <<EOF
<?php
\$conf['title'] = 'Operations Wiki';
\$conf['baseurl'] = '$url';
\$conf['savedir'] = '$state/data';
\$conf['useacl'] = 1;
\$conf['superuser'] = '@admin';
\$conf['autopasswd'] = 0;
\$conf['updatecheck'] = 0;
\$conf['dnslookups'] = 0;
EOF
  # Both of these plugins call dokuwiki.org.
  echo "<?php \$plugins['extension'] = 0; \$plugins['popularity'] = 0;" >conf/plugins.protected.php
  printf '*\t@ALL\t1\n*\t@user\t16\n' >conf/acl.auth.php
  local hash
  hash=$(php -r "echo password_hash('$password', PASSWORD_BCRYPT);")
  printf '%s\n' "admin:$hash:Admin:admin@example.test:admin,user" \
    "carol:$hash:Carol:carol@example.test:user" >conf/users.auth.php
  printf '====== Operations ======\nSee [[backups]] and [[holidays]].\n' >data/pages/start.txt
  printf '====== Backups ======\nBackups run nightly.\n===== Restore =====\nAsk Carol.\n' >data/pages/backups.txt
  printf '====== Holidays ======\nNo backups are checked on holidays.\n' >data/pages/holidays.txt
  php -d auto_prepend_file="$state/prepend.php" /usr/share/dokuwiki/bin/indexer.php -q
  start_php /usr/share/dokuwiki -d auto_prepend_file="$state/prepend.php"
}
