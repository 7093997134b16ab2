# shellcheck shell=bash

install_site() {
  apt_install dbconfig-no-thanks redmine redmine-sqlite sqlite3
}

installed() { [[ -e /usr/share/redmine/config.ru ]]; }

serve_site() {
  # The package hard-codes the paths of its state, so serve an adjusted copy.
  ln -s /usr/share/{javascript,ruby-jquery-rails} . # targets of its relative symlinks
  cp -a /usr/share/redmine . && cd redmine
  rm instances Gemfile.lock config/database.yml
  mkdir -p instances/default/{config,files,log,tmp,public}
  echo "production: {adapter: sqlite3, database: $state/site.db}" |
    tee config/database.yml >instances/default/config/database.yml
  echo realsite-realsite-realsite-secret >instances/default/config/secret_key.txt
  echo 'default: {email_delivery: {delivery_method: test}}' >instances/default/config/configuration.yml
  sed -i "s|/usr/share/redmine|$PWD|" Gemfile
  echo "gem 'webrick'" >Gemfile.local
  export RAILS_ENV=production RAILS_SERVE_STATIC_FILES=1
  bundle install --local --quiet
  cat >start.rb <<EOF
require './config/environment'
ActiveRecord::Migration.verbose = false
ActiveRecord::Base.connection.execute('PRAGMA synchronous = OFF')
ActiveRecord::Base.connection.migration_context.migrate
ActiveRecord::Base.descendants.each(&:reset_column_information)
Redmine::DefaultData::Loader.load('en')
Setting.rest_api_enabled = '1'
Setting.host_name = '127.0.0.1:$port'
admin = User.current = User.find_by_login('admin')
admin.update!(password: '$password', must_change_passwd: false)
carol = User.new(firstname: 'Carol', lastname: 'Ng', mail: 'carol@example.test')
carol.login, carol.password = 'carol', '$password'
carol.save!
project = Project.create!(name: 'Warehouse', identifier: 'warehouse')
[admin, carol].each { |u| Member.create!(project: project, user: u, roles: [Role.givable.first]) }
['Scanner drops Wi-Fi', 'Labels print twice', 'Order more pallets'].each do |subject|
  Issue.create!(project: project, tracker: Tracker.first, author: admin, subject: subject, description: "Seen in aisle 4.")
end
EOF
  ruby start.rb
  bundle exec ruby bin/rails server -u webrick -b 127.0.0.1 -p "$port" &
}
