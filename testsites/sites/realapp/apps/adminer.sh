# shellcheck shell=bash

install_site() {
  apt_install "${php[@]}" "${mariadb[@]}" adminer
}

installed() { [[ -e /usr/share/adminer/adminer.php && -x /usr/sbin/mariadbd ]]; }

serve_site() {
  start_mariadb
  sql site <<'EOF'
CREATE TABLE customers (
  id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(80) NOT NULL, email VARCHAR(120),
  plan ENUM('free', 'team', 'enterprise') NOT NULL DEFAULT 'free', since DATE, notes TEXT);
INSERT INTO customers (name, email, plan, since) VALUES
  ('Ada Byron', 'ada@example.test', 'team', '2019-03-01'),
  ('Zoë Müller', 'zoe@example.test', 'enterprise', '2020-11-15'),
  ('Sam O''Neil', NULL, 'free', '2022-06-30');
EOF
  mkdir www
  cat >www/index.php <<EOF
<?php
function adminer_object() {
    require '/usr/share/adminer/plugins/plugin.php';
    require '/usr/share/adminer/plugins/version-noverify.php';
    class PrivateServer { // whatever the login form's "Server" field says
        function credentials() { return ['localhost:$state/db.sock', \$_GET['username'], get_password()]; }
    }
    return new AdminerPlugin([new AdminerVersionNoverify, new PrivateServer]);
}
require '/usr/share/adminer/adminer.php';
EOF
  start_php "$state/www"
}
