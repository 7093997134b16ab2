//go:build bench

package tasks

import (
	"fmt"
	"strings"
)

// A workload is one kind of page, and the calls that are timed on it in turn.
type workload struct {
	name  string
	sizes [3]int
	page  func(size int) string
	calls []timedCall
}

// A timedCall has "@" wherever the page's size belongs, which is also the number of its last item.
type timedCall struct {
	feature, tool, input string
	// shows is part of the result, and sends part of the one write that the site must receive.
	shows, sends string
}

const timingPolicy = `
public: ["/**"]
tools:
  - {name: save_record, match: {selector: "#record"}}
  - name: rename_record
    description: Renames the record.
    params: {title: {required: true}}
    steps:
      - set_field: {ref: Detail 1, value: "{title}"}
      - submit_form: {ref: Save}
  - name: list_orders
    description: Lists orders.
    params: {query: {search: customer}}
    read: {url: /, each: tr.order, fields: {customer: a}}
`

var workloads = []workload{
	{"rows", [3]int{20, 2000, 10000}, tablePage, []timedCall{
		{"First look", "get_page_context", `{}`, "Customer 1", ""},
		{"Second look", "get_page_context", `{}`, "Customer 1", ""},
		{"Find", "find_on_page", `{"query": "open Customer @"}`, "Customer @", ""},
		{"Read tool", "list_orders", `{"query": "Customer @"}`, "Customer @", ""},
		{"Tick a box", "set_field", `{"ref": "Pick Customer @", "value": true}`, `"filled"`, ""},
		{"Click", "activate_target", `{"ref": "Open Customer @"}`, "Opened @", ""},
		{"Ask about a click", "activate_target", `{"ref": "Delete Customer @"}`, `"done"`, "order=@"},
		{"Larger text", "set_display", `{"preset": "accessible"}`, "accessible", ""},
		{"Sort", "arrange_page", `{"operations": [{"op": "sort", "target": "order-entries", "by": ["-total"]}]}`, `"done"`, ""},
		{"Reset the display", "reset_display", `{}`, `"done"`, ""},
	}},
	{"cards", [3]int{20, 500, 2500}, cardsPage, []timedCall{
		{"First look", "get_page_context", `{}`, "Parcel 1", ""},
		{"Click", "activate_target", `{"ref": "Parcel @"}`, "Opened @", ""},
		{"Key", "press_key", `{"key": "'abc'", "ref": "Filter"}`, "Typed abc", ""},
		{"Drag", "activate_target", `{"ref": "Parcel 1", "how": "drag", "onto": "Parcel 3"}`, "Moved 1", ""},
		{"Run of three clicks", "run_steps", clicks("Parcel 4", "Parcel 5", "Parcel 6"), "Opened 6", ""},
		{"Run, loose words for what appears", "run_steps", clicks("Show shortcuts", "Print"), "Printed", ""},
		{"Run, loose words for what was there", "run_steps", clicks("Parcel 4", "Show"), "Opened help", ""},
		{"Run with a miss", "run_steps", clicks("Parcel 5", "Zebra"), `"invalid"`, ""},
	}},
	{"fields", [3]int{20, 500, 2000}, formPage, []timedCall{
		{"First look", "get_page_context", `{}`, "Detail 1", ""},
		{"Set a field", "set_field", `{"ref": "Detail @", "value": "blue"}`, `"filled"`, ""},
		{"Fill every field", "fill_form", `{"ref": "Save", "values": EVERY}`, `"filled"`, ""},
		{"Ask about a form tool", "save_record", `{"values": {"Detail @": "green"}, "submit": "Save"}`, `"done"`, "f@=green"},
		{"Ask about a task tool", "rename_record", `{"title": "red"}`, `"done"`, "f1=red"},
	}},
	{"options", [3]int{20, 1000, 5000}, pickersPage, []timedCall{
		{"First look", "get_page_context", `{}`, "Depot", ""},
		{"Choose in a select", "set_field", `{"ref": "Depot", "value": "Town @"}`, `"filled"`, ""},
		{"Miss in a select", "set_field", `{"ref": "Depot", "value": "Twon @"}`, `"Town @"`, ""},
		{"Choose in a dropdown", "set_field", `{"ref": "Courier", "value": "Rider @"}`, `"filled"`, ""},
		{"Ask about a form", "submit_form", `{"ref": "Save"}`, `"done"`, "depot=@&courier=@"},
	}},
	{"paragraphs", [3]int{20, 2000, 10000}, articlePage, []timedCall{
		{"First look", "get_page_context", `{}`, "Chapter 1", ""},
		{"Find", "find_on_page", `{"query": "voyage @"}`, "@", ""},
		{"Read a section", "read_target", `{"ref": "Chapter @"}`, "voyage @", ""},
	}},
	{"levels", [3]int{5, 50, 240}, threadPage, []timedCall{
		{"First look", "get_page_context", `{}`, "Comment 1", ""},
		{"Find", "find_on_page", `{"query": "Comment @"}`, "Comment @", ""},
	}},
	{"records", [3]int{20, 2000, 8000}, statePage, []timedCall{
		{"Ask about a first save", "activate_target", `{"ref": "Visited"}`, `"done"`, `"id":@,"visits":1`},
		{"Ask about a difference", "activate_target", `{"ref": "Visited"}`, `"done"`, `"id":@,"visits":2`},
	}},
}

// repeat numbers each copy of a text where it has "@".
func repeat(text string, count int) string {
	var all strings.Builder
	for n := 1; n <= count; n++ {
		all.WriteString(numbered(text, n))
	}
	return all.String()
}

func numbered(text string, n int) string {
	return strings.ReplaceAll(text, "@", fmt.Sprint(n))
}

func clicks(refs ...string) string {
	var steps []string
	for _, ref := range refs {
		steps = append(steps, fmt.Sprintf(`{"tool": "activate_target", "args": {"ref": %q}}`, ref))
	}
	return `{"steps": [` + strings.Join(steps, ",") + `]}`
}

const pageStart = `<!doctype html><html lang=en><title>Office</title><nav><a href=/>Home</a> <a href=/help>Help</a></nav>
<script>const say = (text) => { document.getElementById('note').textContent = text }</script><h1>Office</h1><p id=note role=status></p>`

func tablePage(size int) string {
	return pageStart + `<table><tr><th><th>Order<th>City<th>Total<th>` +
		repeat(`<tr class=order><td><input type=checkbox aria-label=Pick><td><a href="/c?id=@">Customer @</a><td><font size=2>Oslo</font><td>$@.50<td>`+
			`<button onclick="say('Opened @')">Open</button> <button onclick="fetch('/delete', {method: 'POST', body: 'order=@'})">Delete</button>`, size) + `</table>`
}

func cardsPage(size int) string {
	return pageStart + `<style>.c{cursor:pointer;display:inline-block;width:180px;margin:4px;border:1px solid}</style>
<input aria-label=Filter oninput="say('Typed ' + value)"><button onclick="say('Opened help'); sheet.hidden = false">Show shortcuts</button>
<p id=sheet hidden><button onclick="say('Printed')">Print shortcuts</button></p><div>` +
		repeat(`<div class=c draggable=true data-n=@><div><div class=t><span>Parcel @</span></div><div><span>Leeds</span> <span>in transit</span></div></div></div>`, size) +
		`</div><script>let held;
for (const card of document.querySelectorAll('.c')) {
  card.addEventListener('click', () => say('Opened ' + card.dataset.n));
  card.addEventListener('dragstart', () => { held = card });
  card.addEventListener('dragover', (event) => event.preventDefault());
  card.addEventListener('drop', () => { card.after(held); say('Moved ' + held.dataset.n) });
}</script>`
}

const formStart = `<form id=record method=post action=/save onsubmit="fetch(action, {method, body: new URLSearchParams(new FormData(this))}); return false">`

func formPage(size int) string {
	return pageStart + formStart + `<table>` + repeat(`<tr><td>Detail @<td><input name=f@>`, size) + `</table><button>Save</button></form>`
}

func pickersPage(size int) string {
	return pageStart + formStart + `<label>Depot <select name=depot>` + repeat(`<option value=@>Town @`, size) + `</select></label>
<input type=hidden name=courier><div id=box role=combobox tabindex=0 aria-label=Courier aria-controls=list aria-expanded=false>Choose</div>
<ul id=list role=listbox hidden style="max-height:200px;overflow:auto">` + repeat(`<li role=option data-n=@>Rider @`, size) + `</ul><button>Save</button></form>
<script>const show = (isOpen) => { list.hidden = !isOpen; box.ariaExpanded = isOpen };
box.onclick = () => show(list.hidden);
list.onclick = ({target}) => { box.textContent = target.textContent; record.courier.value = target.dataset.n; show(false) }</script>`
}

func articlePage(size int) string {
	return pageStart + repeat(`<h2>Chapter @</h2><p>On voyage @ the <b>harbour master</b> counted the boats, wrote down the tide and the wind, `+
		`and sent <a href="/log/@">the log</a> to the office across the bay, where nobody read it until the spring.`, size)
}

func threadPage(size int) string {
	return pageStart + repeat(`<div class=thread><div class=body><b>Sailor @</b><p>Comment @ is about the weather.</p>`+
		`<a href="/reply/@">Reply</a> <span onclick="say('Liked')">Like</span></div><div class=replies>`, size)
}

// statePage saves about 100 bytes for each record, all of them each time. Its button shows no sign of acting, so the question is about the request.
func statePage(size int) string {
	return pageStart + `<button onclick="state.people.at(-1).visits++; fetch('/state', {method: 'PUT', headers: {'Content-Type': 'application/json'}, body: JSON.stringify(state)})">Visited</button>
<script>const state = {people: [` + repeat(`{id: @, visits: 0, name: 'Person @', city: 'Porto', tags: ['new', 'north'], note: 'Calls on Fridays'},`, size) + `]}</script>`
}
