# shellcheck shell=bash

install_site() {
  apt_install "${php[@]}" "${mariadb[@]}" php-gd php-getid3 libjs-cropper libjs-underscore
  unpack wordpress wordpress wordpress-theme-twentytwentyone
}

installed() { [[ -d $cache/wordpress && -x /usr/sbin/mariadbd ]]; }

serve_site() {
  start_mariadb
  cp -a "$cache/wordpress" .
  ln -s /usr/share/{php,javascript} . # targets of the package's relative symlinks
  cat >wordpress/wp-config.php <<EOF
<?php
define('DB_HOST', 'localhost:$state/db.sock');
define('DB_NAME', 'site');
define('DB_USER', 'admin');
define('DB_PASSWORD', '$password');
define('DB_CHARSET', 'utf8mb4');
define('WP_DEFAULT_THEME', 'twentytwentyone');
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('DISABLE_WP_CRON', true);
define('AUTOMATIC_UPDATER_DISABLED', true);
\$table_prefix = 'wp_';
require_once ABSPATH . 'wp-settings.php';
EOF
  mkdir -p wordpress/wp-content/mu-plugins
  cat >wordpress/wp-content/mu-plugins/realsite.php <<'EOF'
<?php
add_filter('pre_http_request', fn() => new WP_Error('offline', 'This site is offline.'));
add_filter('pre_wp_mail', '__return_true');
add_filter('emoji_svg_url', '__return_false');
add_filter('emoji_url', '__return_false');
remove_action('wp_head', 'print_emoji_detection_script', 7);
add_action('admin_init', fn() => remove_action('admin_print_scripts', 'print_emoji_detection_script'));
// Posts get the classic editor (a form); pages keep the block editor (REST calls).
add_filter('use_block_editor_for_post_type', fn($use, $type) => $use && $type !== 'post', 10, 2);
EOF
  php <<EOF
<?php
define('WP_INSTALLING', true);
define('WP_SITEURL', '$url');
\$_SERVER['HTTP_HOST'] = '127.0.0.1:$port';
require '$state/wordpress/wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';
wp_install('Operations Blog', 'admin', 'admin@example.test', false, '', '$password');
update_option('show_avatars', 0);
update_option('ping_sites', '');
// The block editor's welcome guide loads images from wordpress.org.
update_user_meta(1, 'wp_persisted_preferences', ['core/edit-post' => ['welcomeGuide' => false]]);
wp_create_user('carol', '$password', 'carol@example.test');
foreach (['Backups run nightly', 'Holiday schedule', 'New printer'] as \$title) {
    wp_insert_post(['post_title' => \$title, 'post_content' => "\$title: ask Carol.",
        'post_status' => 'publish', 'post_author' => 1]);
}
EOF
  start_php "$state/wordpress"
}
