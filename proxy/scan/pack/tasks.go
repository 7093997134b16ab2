package pack

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"webmcpd/proxy/scan/report"
	"webmcpd/synth/forms"
	"webmcpd/synth/naming"
)

// maxTasks bounds what every page of the site will offer.
const maxTasks = 12

// task is the policy's entry for a task tool.
type task struct {
	report.Task
	Name, Description string
}

// tasksFor names each task after its form's tool, which keeps its own name.
func tasksFor(r *report.Report) []task {
	var tasks []task
	isTaken := func(name string) bool {
		isTool := slices.ContainsFunc(r.Tools, func(tool report.Tool) bool { return tool.Name == name })
		return isTool || slices.ContainsFunc(tasks, func(t task) bool { return t.Name == name })
	}
	for _, tool := range r.OwnTools() {
		// A saved page's address is not the site's.
		if tool.Task == nil || r.Origin == "" || !toolName.MatchString(tool.Name) || len(tasks) == maxTasks {
			continue
		}
		t := task{Task: *tool.Task, Name: taskName(tool.Name, ""), Description: describe(tool.Task)}
		if isTaken(t.Name) {
			t.Name = naming.Unique(taskName(tool.Name, t.URL), isTaken)
		}
		t.Button = report.StepText(t.Button)
		t.Presses = slices.Clone(t.Presses)
		for i, name := range t.Presses {
			t.Presses[i] = report.StepText(name)
		}
		tasks = append(tasks, t)
	}
	return tasks
}

// taskName adds the page's name if there is an address, to tell like forms apart.
func taskName(tool, address string) string {
	const longest = 25
	name := tool
	page, _, _ := strings.Cut(path.Base(address), ".")
	if place := naming.Clean(page); toolName.MatchString(place) {
		name += "_" + place
	}
	return strings.TrimRight(name[:min(len(name), longest)], "_") + "_task"
}

func describe(t *report.Task) string {
	form := "the form"
	if t.Title != "" {
		form += " " + forms.Quote(t.Title)
	}
	return fmt.Sprintf("From any page: opens %s, fills it in and presses %s. The person approves.", form, forms.Quote(t.Button))
}
