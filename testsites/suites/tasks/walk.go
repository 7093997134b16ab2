package tasks

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
)

type args = browser.Args

var refShape = regexp.MustCompile(`\b[a-z]{3}\d+\b`)

// walk is a path in progress. It holds the path to the tools that are listed and the refs that were shown.
type walk struct {
	Record
	t     testing.TB
	agent Agent
}

// tools returns the present tool list, and records it if it is new.
func (w *walk) tools() []browser.Tool {
	tools := w.agent.Tools()
	var definitions []browser.Result
	for _, tool := range tools {
		definitions = append(definitions, browser.Result{"name": tool.Name, "description": tool.Description, "inputSchema": tool.InputSchema})
	}
	if list := listJSON(definitions); !slices.Contains(w.Definitions, list) {
		w.Definitions = append(w.Definitions, list)
	}
	return tools
}

func listJSON(objects []browser.Result) string {
	var texts []string
	for _, object := range objects {
		texts = append(texts, object.JSON())
	}
	return "[" + strings.Join(texts, ",") + "]"
}

// call makes one call that must not fail, and waits for the page to which it leads.
func (w *walk) call(name string, input args) browser.Result {
	w.t.Helper()
	if !slices.ContainsFunc(w.tools(), func(tool browser.Tool) bool { return tool.Name == name }) {
		w.t.Fatalf("the path calls %s, which is not listed", name)
	}
	written := browser.Result(input).JSON()
	shown := refShape.FindAllString(strings.Join(w.Results, " "), -1)
	for _, ref := range refShape.FindAllString(written, -1) {
		if !slices.Contains(shown, ref) {
			w.t.Fatalf("the path uses the ref %s, which no result has shown", ref)
		}
	}
	result := w.agent.Call(name, input)
	w.Calls, w.Results = append(w.Calls, name+" "+written), append(w.Results, result.JSON())
	w.t.Logf("%s %s\n%s", name, written, result.JSON())
	if result["isError"] == true {
		w.t.Fatalf("%s failed", name)
	}
	if result.Status() == "navigating" {
		w.agent.AwaitPage()
		w.tools()
	}
	return result
}

// find returns the ref of the best match. A path never picks a later one.
func (w *walk) find(query string) string {
	w.t.Helper()
	results := w.call("find_on_page", args{"query": query}).List("results")
	if len(results) == 0 {
		w.t.Fatalf("nothing matches %q", query)
	}
	return results[0].String("ref")
}

func (w *walk) click(query string) {
	w.t.Helper()
	w.call("activate_target", args{"ref": w.find(query)})
}

// confirm sees that a write worked, with a further look unless its own result told the outcome.
func (w *walk) confirm(result browser.Result) {
	w.t.Helper()
	if result.Status() != "done" && !strings.Contains(result.JSON(), `"last_action"`) {
		if status := w.call("get_page_context", args{}).Object("last_action").Status(); status != "done" {
			w.t.Fatalf("last_action is %q", status)
		}
	}
}

// toolWith returns the listed tool that has this submit button and shows the most of these fields.
func (w *walk) toolWith(button string, fields args) browser.Tool {
	w.t.Helper()
	best, most := browser.Tool{}, -1
	for _, tool := range w.tools() {
		shown := slices.DeleteFunc(slices.Collect(maps.Keys(fields)), func(words string) bool { return parameter(tool, words) == "" })
		if slices.Contains(tool.InputSchema.Object("properties").Object("submit").Strings("enum"), button) && len(shown) > most {
			best, most = tool, len(shown)
		}
	}
	if most < 0 {
		w.t.Fatalf("no tool has the button %q: %s", button, w.Definitions[len(w.Definitions)-1])
	}
	return best
}

// parameter returns the parameter whose name or definition holds the words, or "". The shortest definition wins.
func parameter(tool browser.Tool, words string) string {
	properties, best, bestLength := tool.InputSchema.Object("properties"), "", 0
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		about := strings.ToLower(strings.ReplaceAll(name, "_", " ") + " " + properties.Object(name).JSON())
		isField := !slices.Contains([]string{"submit", "values", "edit"}, name)
		if isField && strings.Contains(about, strings.ToLower(words)) && (best == "" || len(about) < bestLength) {
			best, bestLength = name, len(about)
		}
	}
	return best
}

// search calls the page's search tool.
func (w *walk) search(words string) {
	w.t.Helper()
	for _, tool := range w.tools() {
		if query := parameter(tool, "search"); strings.HasPrefix(tool.Name, "search") && query != "" {
			w.call(tool.Name, args{query: words})
			return
		}
	}
	w.t.Fatalf("no tool searches: %s", w.Definitions[len(w.Definitions)-1])
}

// partEdit changes part of the form's one long text.
type partEdit args

// ticked stands for ticking the one row that a field's words name.
type ticked struct{}

// send fills the form that has this button, submits it and sees that it worked. Each field is
// named by words of its label: a parameter that shows them is used, or else it is found on the page.
func (w *walk) send(button string, fields args) {
	w.t.Helper()
	tool := w.toolWith(button, fields)
	input, values := args{"submit": button}, args{}
	for _, words := range slices.Sorted(maps.Keys(fields)) {
		if edit, ok := fields[words].(partEdit); ok {
			if names := tool.InputSchema.Object("properties").Object("edit").Object("properties").Object("field").Strings("enum"); len(names) > 0 {
				edit["field"] = names[0]
			}
			input["edit"] = args(edit)
		} else if name := parameter(tool, words); name != "" {
			if input[name] = fields[words]; fields[words] == (ticked{}) {
				rows := tool.InputSchema.Object("properties").Object(name).Object("items").Strings("enum")
				input[name] = slices.DeleteFunc(rows, func(row string) bool { return !strings.Contains(row, words) })
			}
		} else {
			ref := w.find(words)
			if values[ref] = fields[words]; fields[words] == (ticked{}) {
				values[ref] = true
			}
			input["values"] = values
		}
	}
	w.confirm(w.call(tool.Name, input))
}
