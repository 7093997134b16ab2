package realapp

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
)

// PHP is installed for the applications anyway, and has drivers for both databases.
const runQueries = `
$db = new PDO($argv[1], 'root', '', [PDO::ATTR_STRINGIFY_FETCHES => true]);
$run = fn($query) => $db->query($query)->fetchAll(PDO::FETCH_NUM);
echo json_encode(array_map($run, array_slice($argv, 2)), JSON_INVALID_UTF8_SUBSTITUTE);`

// SQL runs one statement in the application's database and returns its rows. NULL comes back as "".
func (a *App) SQL(query string) [][]string {
	a.t.Helper()
	return a.queries(query)[0]
}

func (a *App) queries(queries ...string) [][][]string {
	a.t.Helper()
	var source string
	switch a.Kind {
	case MediaWiki:
		source = "sqlite:" + filepath.Join(a.Dir, "db", "my_wiki.sqlite")
	case WordPress, Adminer:
		source = "mysql:dbname=site;charset=utf8mb4;unix_socket=" + filepath.Join(a.Dir, "db.sock")
	case Redmine, Gitea, Roundcube:
		source = "sqlite:" + filepath.Join(a.Dir, "site.db")
	default:
		a.t.Fatalf("%s has no database to query", a.Kind)
	}
	output, err := exec.Command("php", append([]string{"-r", runQueries, "--", source}, queries...)...).CombinedOutput()
	var results [][][]string
	if err == nil {
		err = json.Unmarshal(output, &results)
	}
	if err != nil {
		a.t.Fatalf("querying %s: %v\n%s", a.Kind, err, output)
	}
	return results
}
