//go:build live

package live

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/sites/realapp"
)

var (
	sideName    = flag.String("side", "webmcpd", "webmcpd or playwright")
	taskSet     = flag.String("set", "practice", "the name of a set of tasks, or a JSON file of tasks on a running site")
	only        = flag.String("only", "", "a pattern for the ids of the tasks to give")
	withPresets = flag.Bool("presets", false, "use each application's preset")
	port        = flag.String("port", "8790", "where the agent command finds this run")
	outFolder   = flag.String("out", "", "the folder for transcripts, pictures of panels and the score")
)

var sets = map[string][]Task{"practice": Practice, "final": Final}

// modelTimeout is the longest that a model may think about one step.
const modelTimeout = 10 * time.Minute

func TestMain(m *testing.M) { browser.Main(m) }

// command is one run of the agent command.
type command struct {
	words []string
	reply chan string
}

func (c command) word(i int) string {
	if i < len(c.words) {
		return c.words[i]
	}
	return ""
}

// run gives tasks to the model, one after another.
type run struct {
	commands chan command
	printed  map[string]bool
	// waiting is the "done" that is to be answered with the next task.
	waiting *command
	scores  []score
}

func TestLive(t *testing.T) {
	if err := os.MkdirAll(*outFolder, 0o750); err != nil {
		t.Fatal(err)
	}
	r := &run{commands: make(chan command), printed: map[string]bool{}}
	r.listen(t)
	tasks := chosenTasks(t)
	for len(tasks) > 0 {
		kind := tasks[0].Kind
		t.Run(cmp.Or(string(kind), "site"), func(t *testing.T) {
			var app *realapp.App
			if kind != "" {
				app = realapp.Start(t, kind)
			}
			for _, task := range tasks {
				if task.Kind == kind {
					t.Run(task.ID, func(t *testing.T) { r.give(t, task, app) })
				}
			}
		})
		tasks = slices.DeleteFunc(tasks, func(task Task) bool { return task.Kind == kind })
	}
	if r.waiting != nil {
		r.waiting.reply <- "There are no more tasks.\n"
	}
	report(t, r.scores)
}

func chosenTasks(t *testing.T) []Task {
	tasks := slices.Clone(sets[*taskSet])
	if tasks == nil {
		data, err := os.ReadFile(*taskSet)
		if err == nil {
			err = json.Unmarshal(data, &tasks)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	wanted := regexp.MustCompile(*only)
	return slices.DeleteFunc(tasks, func(task Task) bool { return !wanted.MatchString(task.ID) })
}

func (r *run) listen(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:"+*port)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		c := command{reply: make(chan string, 1)}
		json.NewDecoder(request.Body).Decode(&c.words)
		r.commands <- c
		io.WriteString(w, <-c.reply)
	}))
}

func (r *run) give(t *testing.T, task Task, app *realapp.App) {
	if task.Done != nil && task.Done(app) {
		t.Fatal("the task is done before it has begun")
	}
	address := task.URL
	if app != nil {
		address = app.URL + app.HomePath()
	}
	start, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	open := throughWebmcpd
	if *sideName == "playwright" {
		open = throughPlaywright
	}
	a := &attempt{side: open(t, app, start), t: t, task: task, printed: r.printed}
	if task.SetUp != "" {
		a.task.Wording += a.eval(task.SetUp)
	}
	answer := r.converse(a)

	solved := task.accepts(answer)
	if task.Done != nil {
		solved = solved && task.Done(app)
	}
	if task.Solved != "" {
		solved = solved && a.eval(task.Solved) == "true"
	}
	r.scores = append(r.scores, score{a, solved})
	fmt.Fprintf(&a.transcript, "ANSWER: %s\nSOLVED: %v, in %d calls\n", answer, solved, a.calls)
	if err := os.WriteFile(filepath.Join(*outFolder, task.ID+".txt"), []byte(a.transcript.String()), 0o600); err != nil {
		t.Error(err)
	}
}

// converse serves the model's commands until it is done, and returns its answer.
func (r *run) converse(a *attempt) string {
	introduction := a.introduction()
	a.transcript.WriteString(introduction)
	if r.waiting != nil {
		r.waiting.reply <- introduction
		r.waiting = nil
	}
	for {
		c, came := approveUntil(a, r.commands, time.After(modelTimeout))
		if !came {
			panic("the model has sent nothing for " + modelTimeout.String())
		}
		switch c.word(0) {
		case "done":
			r.waiting = &c
			return strings.Join(c.words[1:], " ")
		case "call":
			fmt.Fprintf(&a.transcript, "\n> %s %s\n", c.word(1), c.word(2))
			began := time.Now()
			reply := "The call broke off.\n"
			func() {
				defer func() { c.reply <- reply }()
				reply = a.call(c.word(1), cmp.Or(c.word(2), "{}"))
			}()
			fmt.Fprintf(&a.transcript, "%s(%.1f s)\n", reply, time.Since(began).Seconds())
		default:
			c.reply <- introduction
		}
	}
}
