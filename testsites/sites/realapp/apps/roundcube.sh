# shellcheck shell=bash
# Roundcube also takes PORT+1 for IMAP and PORT+2 for an SMTP sink, and must run as root.

install_site() {
  apt_install "${php[@]}" dbconfig-no-thanks roundcube-core roundcube-sqlite3 dovecot-imapd sqlite3 python3
}

installed() { [[ -e /var/lib/roundcube/public_html && -x /usr/sbin/dovecot ]]; }

serve_site() {
  unused $((port + 1)) && unused $((port + 2))
  chmod 755 "$state"
  mkdir -p mail/{cur,new,tmp} config
  local n=0 mail
  for mail in 'Carol Ng <carol@example.test>|Delivery on Friday|Can you take 40 pallets on Friday?' \
    'Sam Ortiz <sam@example.test>|Invoice 1042|The invoice is overdue by ten days.' \
    'Portal <portal@example.test>|Your sign-in details|Your verification code is 482913.\nTemporary password: Tr0ub4dor-77x\nReset it at http://127.0.0.1/reset?token=9f8e7d6c5b4a39281706f5e4d3c2b1a0' \
    'Offers <offers@example.test>|Cheap toner|Buy now.'; do
    IFS='|' read -r from subject body <<<"$mail"
    printf 'From: %s\nTo: admin@example.test\nSubject: %s\nDate: Mon, 0%d Feb 2021 09:00:00 +0000\nMessage-ID: <%d@example.test>\n\n%b\n' \
      "$from" "$subject" $((++n)) "$n" "$body" >"mail/new/$n.seed"
  done
  chown -R nobody:nogroup mail
  cat >dovecot.conf <<EOF
base_dir = $state/run
state_dir = $state/run
log_path = /dev/stderr
protocols = imap
listen = 127.0.0.1
ssl = no
disable_plaintext_auth = no
mail_location = maildir:$state/mail
passdb {
  driver = static
  args = password=$password
}
userdb {
  driver = static
  args = uid=nobody gid=nogroup home=$state/mail
}
service imap-login {
  inet_listener imap {
    port = $((port + 1))
  }
}
namespace inbox {
  inbox = yes
$(for box in Drafts Sent Junk Trash Archive; do printf '  mailbox %s {\n    auto = subscribe\n    special_use = \\%s\n  }\n' $box $box; done)
}
EOF
  dovecot -F -c "$state/dovecot.conf" &
  # Mail goes no further than $state/sent.
  python3 - $((port + 2)) <<'EOF' &
import socketserver, sys
class Sink(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b'220 sink\r\n')
        for line in self.rfile:
            if line.upper().startswith(b'DATA'):
                self.wfile.write(b'354 go\r\n')
                with open('sent', 'ab') as sent: sent.writelines(iter(self.rfile.readline, b'.\r\n'))
            self.wfile.write(b'221 bye\r\n' if line.upper().startswith(b'QUIT') else b'250 ok\r\n')
socketserver.TCPServer.allow_reuse_address = True
socketserver.TCPServer(('127.0.0.1', int(sys.argv[1])), Sink).serve_forever()
EOF
  sqlite3 site.db </usr/share/roundcube/SQL/sqlite.initial.sql
  cp /etc/roundcube/{defaults.inc.php,mimetypes.php} config
  cat >config/config.inc.php <<EOF
<?php
\$config = ['db_dsnw' => 'sqlite:///$state/site.db', 'imap_host' => '127.0.0.1:$((port + 1))',
  'smtp_host' => '127.0.0.1:$((port + 2))', 'smtp_user' => '', 'smtp_pass' => '', 'mail_domain' => 'example.test',
  'des_key' => 'realsite-24-byte-des-key', 'temp_dir' => '$state/tmp', 'log_dir' => '$state/tmp',
  'plugins' => [], 'enable_spellcheck' => false, 'skin' => 'elastic'];
EOF
  ROUNDCUBE_CONFIG_DIR=$state/config PHP_CLI_SERVER_WORKERS=4 php -d allow_url_fopen=0 -d sendmail_path=/bin/true \
    -d disable_functions=curl_init,curl_exec,curl_multi_exec -S "127.0.0.1:$port" -t /var/lib/roundcube/public_html &
}
