package synth

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

	"webmcpd/policy"
	"webmcpd/safety/gate"
	"webmcpd/safety/secrets"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/reading"
	"webmcpd/synth/records"
	"webmcpd/synth/result"
	"webmcpd/synth/schema"
)

// SearchSite is the tool that stands in for a page's search forms where there is no browser.
const SearchSite = "search_site"

const pathParam = "path"

// Browserless is how the engine reaches a site without a browser.
type Browserless struct {
	// Home is the page that is read when a call names none.
	Home *url.URL
	// Get fetches an address anonymously, or fails with an *result.Failure.
	Get func(*url.URL) (Fetched, error)
	// Advice tells an agent how to do what only a browser can.
	Advice string
}

// BrowserlessTools returns the tools that work without a browser: the reads, each with a path.
func (e *Engine) BrowserlessTools() []Tool {
	var tools []Tool
	for _, tool := range e.builtins {
		if variant := tool.browserless; variant != nil {
			tool.Description, tool.InputSchema = variant.Description, cmp.Or(variant.InputSchema, tool.InputSchema).CloneSchemas()
			tools = append(tools, tool)
		}
	}
	tools = append(tools, Tool{
		Name: SearchSite, Title: "Search the site", Annotations: reads,
		Description: "Search the site with the search form on the page at path. Returns the first results.",
		InputSchema: schema.Object(schema.Required("query", schema.Text())),
	})
	for i := range e.policy.Tools {
		if tool := &e.policy.Tools[i]; tool.Read != nil && cmp.Or(tool.Verdict, policy.Allow) == policy.Allow {
			tools = slices.DeleteFunc(tools, func(other Tool) bool { return other.Name == tool.Name })
			tools = append(tools, Tool{Name: tool.Name, Description: tool.Description, InputSchema: records.Schema(tool), Annotations: reads})
		}
	}
	for _, tool := range tools {
		schema.Add(tool.InputSchema, schema.Optional(pathParam, schema.Of("string", "The page's path and query, such as /help?topic=2.")))
	}
	return tools
}

// ReasonNotToGet judges an address as the gate would a link to it in the site's own
// navigation. It returns "" if that is allowed, and else the gate's reason.
func (e *Engine) ReasonNotToGet(address *url.URL) string {
	action := linkAction(e.policy, address, address, gate.Navigation)
	action.Page = &url.URL{Scheme: address.Scheme, Host: address.Host}
	if judgement := gate.Judge(action); judgement.Verdict != policy.Allow {
		return judgement.Reason
	}
	return ""
}

// CallBrowserless runs one of BrowserlessTools to its end.
func (e *Engine) CallBrowserless(tool string, args map[string]any, site Browserless) (result.Object, Record) {
	v := &visit{Engine: e, Browserless: site, tool: tool, args: maps.Clone(args), address: site.Home}
	object, err := v.run()
	verdict, writer := policy.Allow, result.Writer{Redactor: secrets.NewRedactor(e.policy.SecretPatterns()), Budget: e.policy.OutputBudget}
	if err != nil {
		failure := asFailure(err)
		if failure.Status == result.Refused {
			verdict = policy.Deny
		}
		object = writer.Send(failure.Result())
	}
	writer.Redactor.LearnURL(v.address.String())
	return object, Record{
		Path: writer.Label(v.address.Path, 300), Tool: writer.Label(tool, 128), Status: object.Status(),
		Verdict: verdict, Rule: "public", Decision: "none", Fields: []string{},
	}
}

// visit is one call without a browser.
type visit struct {
	*Engine
	Browserless
	tool    string
	args    arguments
	address *url.URL
}

func (v *visit) run() (result.Object, error) {
	tools := v.BrowserlessTools()
	at := slices.IndexFunc(tools, func(tool Tool) bool { return tool.Name == v.tool })
	if at < 0 {
		return nil, result.Fail(result.Unavailable, "There is no such tool without a connected tab. %s", v.Advice)
	}
	// A read tool checks its own arguments, and takes "3" for 3.
	read := v.readTool(v.tool)
	if read == nil {
		if err := schema.Check(tools[at].InputSchema, v.args); err != nil {
			return nil, err
		}
	}
	if read == nil || !hasParam(read, pathParam) {
		if err := v.takePath(); err != nil {
			return nil, err
		}
	}
	// A site-wide tool needs the page only if it takes its address from there.
	p, err := page.Parse(nil, "text/html", v.address)
	if read == nil || read.Read.From != nil {
		p, err = v.load(v.address)
	}
	switch {
	case err != nil:
		return nil, err
	case read == nil && v.tool == SearchSite:
		return v.search(p)
	case v.tool == readTargetName && v.args.text("ref") == "":
		d := v.read(p)
		d.LearnLinks()
		text, err := d.Text(result.Result(result.OK).With("title", d.Label(p.Title, 120)), "text", reading.Markdown(d.Index, reading.Main(p)), v.args.text("cursor"))
		return d.Send(text), err
	}
	return v.carryOut(p)
}

func hasParam(tool *policy.Tool, name string) bool {
	_, has := tool.Params[name]
	return has
}

// takePath leaves the path as it was spelled, so that the list of public pages judges what will be sent.
func (v *visit) takePath() error {
	path := strings.TrimSpace(v.args.text(pathParam))
	if ref := v.args.text("ref"); v.tool == readTargetName && strings.HasPrefix(ref, "/") {
		path, v.args["ref"] = ref, "" // a link's ref is its path
	}
	delete(v.args, pathParam)
	if path == "" {
		return nil
	}
	address, err := url.Parse(path)
	if err != nil || len(path) > 8000 || address.User != nil || address.Opaque != "" {
		return schema.Invalid(pathParam, "is not an address")
	}
	if address.Host == "" {
		address.Host, address.Path = v.Home.Host, "/"+strings.TrimPrefix(address.Path, "/")
	}
	address.Scheme, address.RawQuery = cmp.Or(address.Scheme, v.Home.Scheme), strings.ReplaceAll(address.RawQuery, " ", "%20")
	v.address = address
	return nil
}

func (v *visit) load(address *url.URL) (*page.Page, error) {
	fetched, err := v.Get(address)
	switch {
	case err != nil:
		return nil, err
	case fetched.Status == 401 || fetched.Status == 403:
		return nil, result.Fail(result.Refused, "The site answered %d. %s", fetched.Status, v.Advice)
	case fetched.Status >= 500 || fetched.Status == 429:
		return nil, result.Fail(result.Unavailable, "The site answered %d. Try again later.", fetched.Status)
	case fetched.Status >= 300:
		return nil, result.Fail(result.Invalid, "The site answered %d. Check the path.", fetched.Status)
	case fetched.ContentType != "" && !strings.Contains(strings.ToLower(fetched.ContentType), "html"):
		return nil, schema.Invalid(pathParam, "that is a file or data, not a page")
	}
	return fetched.parse(address)
}

// carryOut plays the shim's part in a read: it fetches what the plan asks for.
func (v *visit) carryOut(p *page.Page) (result.Object, error) {
	in := &Call{Step: Start, Tool: v.tool, Args: v.args, Partial: true}
	for {
		reply := v.Call(p, in)
		if reply.Result != nil {
			// Forms would name tools that only a tab has.
			return reply.Result.Without("forms"), nil
		}
		if reply.Act == nil || reply.Act.How != Fetch || reply.Act.Prompt != nil {
			return nil, result.Fail(result.Refused, "That needs a person. %s", v.Advice)
		}
		in = &Call{Step: Report, Tool: v.tool, Args: v.args, Partial: true, Plan: reply.Plan}
		for _, address := range reply.Act.Fetch {
			fetched, err := v.Get(page.ParseURL(p.URL, address))
			if err != nil {
				return nil, err
			}
			in.Outcome.Fetched = append(in.Outcome.Fetched, fetched)
		}
	}
}

func (v *visit) search(p *page.Page) (result.Object, error) {
	words := strings.TrimSpace(v.args.text("query"))
	if words == "" || len(words) > 1000 {
		return nil, schema.Invalid("query", "give a few words to search for")
	}
	d := v.read(p)
	address, err := listTools(v.Engine, d, previousList{}).searchAddress(words)
	if err != nil {
		return nil, err
	}
	results, err := v.load(address)
	if err != nil {
		return nil, err
	}
	found := d.ReadAlso(results)
	found.LearnLinks()
	return d.Send(reading.SearchResults(found, result.Result(result.OK).With("url", d.Label(results.Short(results.URL), 200)), words, readTargetName+" as ref")), nil
}

// searchAddress returns where the page's foremost search form would send the words.
func (l *toolList) searchAddress(words string) (*url.URL, error) {
	for _, listed := range l.definitions {
		tool := l.byName[listed.Name]
		if tool == nil || !tool.search {
			continue
		}
		form := tool.rows[0]
		boxes := slices.DeleteFunc(form.Settable(), func(f *forms.Field) bool { return f.Kind != forms.Text || f.Element.Attr("name") == "" })
		subject := l.subjectOfForm(form, searchButton(form).Element, form.Element)
		if len(boxes) == 0 || subject.Action == nil || subject.Method != http.MethodGet {
			continue
		}
		box := boxes[max(slices.IndexFunc(boxes, func(f *forms.Field) bool { return f.Element.Role == "searchbox" }), 0)].Element
		subject.Params.Set(box.Attr("name"), inCharset(words, box.Charset()))
		subject.Action.RawQuery = subject.Params.Encode()
		return subject.Action, nil
	}
	return nil, schema.Invalid(pathParam, "that page has no search form. Give the path of one that has")
}

// inCharset returns the bytes that a browser would send for the text from a page in this charset.
func inCharset(text, name string) string {
	if encoding, canonical := charset.Lookup(name); encoding != nil && !strings.HasPrefix(canonical, "utf-") {
		text, _ = encoding.NewEncoder().String(text) // it escapes what it cannot encode
	}
	return text
}

// Markdown returns all that a person sees on a page, redacted.
func (e *Engine) Markdown(p *page.Page) string {
	d := e.read(p)
	d.LearnLinks()
	text := reading.Markdown(d.Index, p.Elements[0])
	if title := d.Label(p.Title, 200); title != "" {
		text = "---\ntitle: " + string(result.JSON(title)) + "\n---\n\n" + text
	}
	return d.Redactor.Text(text) + "\n"
}
