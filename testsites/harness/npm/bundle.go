package npm

import (
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// bundles maps the path of each source to a func() (map[string][]byte, error) that bundles it once.
var bundles sync.Map

// Bundled serves each script of a folder with the packages that it imports, and the styles of those as NAME.css.
// It is for libraries that are published only for bundlers.
func Bundled(t testing.TB, folder string) http.Handler {
	t.Helper()
	esbuild := Path(t, ".bin/esbuild")
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := path.Base(r.URL.Path)
		source := filepath.Join(folder, strings.TrimSuffix(name, path.Ext(name))+".js")
		once, _ := bundles.LoadOrStore(source, sync.OnceValues(func() (map[string][]byte, error) { return bundle(t, esbuild, source) }))
		files, err := once.(func() (map[string][]byte, error))()
		if err != nil {
			t.Errorf("bundling %s: %v", source, err)
		}
		w.Header().Set("Content-Type", map[string]string{".js": "text/javascript", ".css": "text/css"}[path.Ext(name)])
		_, _ = w.Write(files[path.Ext(name)])
	})
}

func bundle(t testing.TB, esbuild, source string) (map[string][]byte, error) {
	out := filepath.Join(t.TempDir(), "bundle")
	command := exec.Command(esbuild, source, "--bundle", "--minify", "--log-level=error", "--loader:.ttf=empty", "--outfile="+out+".js") //nolint:gosec // the test's own files
	command.Stderr = os.Stderr
	err := command.Run()
	files := map[string][]byte{}
	for _, extension := range []string{".js", ".css"} {
		files[extension], _ = os.ReadFile(out + extension) //nolint:gosec // a script may have no styles
	}
	return files, err
}
