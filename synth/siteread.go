package synth

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"webmcpd/policy"
	"webmcpd/safety/secrets"
	"webmcpd/synth/forms"
	"webmcpd/synth/page"
	"webmcpd/synth/records"
	"webmcpd/synth/result"
)

// maxSitemaps bounds the files that are read from a sitemap index.
const maxSitemaps = 50

// readTools returns the site-wide read tools that this page offers.
func (l *toolList) readTools() []Tool {
	var tools []Tool
	for i := range l.policy.Tools {
		tool := &l.policy.Tools[i]
		if tool.Read == nil || tool.Verdict == policy.Deny {
			continue
		}
		key := "read:" + tool.Name
		if _, offered := records.Base(tool, l.Page.URL, l.Page.Root); offered || l.previous.keeps(key) {
			annotations := reads
			annotations.Consequential = tool.Verdict == policy.Confirm
			tools = append(tools, Tool{Key: key, Name: tool.Name, Description: tool.Description, InputSchema: records.Schema(tool), Annotations: annotations})
		}
	}
	return tools
}

func startRead(c *call, tool *policy.Tool, args arguments) (next, error) {
	c.plan.Rule, c.plan.Button = tool.Source, tool.Name
	r := ruling{verdict: cmp.Or(tool.Verdict, policy.Allow), rule: tool.Source, refusal: result.Fail(result.Refused, "That tool is not offered on this page.")}
	site, offered := records.Base(tool, c.Page.URL, c.Page.Root)
	if !offered {
		return nil, r.refusal
	}
	if r.verdict == policy.Allow || r.verdict == policy.Confirm {
		address, err := records.URL(tool, args, site)
		if err != nil {
			return nil, err
		}
		r.act = &Act{How: Fetch, Fetch: []string{address.String()}}
		if r.verdict == policy.Confirm {
			r.prompt = promptForTool(c, args, "The agent would get to read this: "+tool.Description)
			r.prompt.Method, r.prompt.Destination = http.MethodGet, c.Page.Short(address)
		}
	}
	return r.apply(c.plan)
}

func reportRead(c *call, tool *policy.Tool) (next, error) {
	if len(c.in.Outcome.Fetched) == 0 {
		return nil, result.Fail(result.Unavailable, "The site did not answer. Try again.")
	}
	var items []result.Item
	for _, fetched := range c.in.Outcome.Fetched {
		found, err := extract(c, tool, fetched)
		var index *records.IndexError
		if errors.As(err, &index) && !c.plan.FollowedIndex {
			return followIndex(c.plan, index.Sitemaps)
		} else if err != nil {
			return nil, err
		}
		for _, record := range found {
			items = append(items, result.Item{List: "results", ID: string(result.JSON(record)), Value: func() any { return record }})
		}
	}
	head := result.Result(result.OK).With("total", len(items)).With("results", []any{})
	return answer(c.Items(head, items, arguments(c.in.Args).text("cursor"), len(items)))
}

func followIndex(plan *Plan, sitemaps []*url.URL) (next, error) {
	if len(sitemaps) == 0 || len(sitemaps) > maxSitemaps {
		return nil, result.Fail(result.Unavailable, "The sitemap lists %d other sitemaps, and from 1 to %d can be read.", len(sitemaps), maxSitemaps)
	}
	plan.FollowedIndex = true
	act := &Act{How: Fetch}
	for _, sitemap := range sitemaps {
		act.Fetch = append(act.Fetch, sitemap.String())
	}
	return perform{act}, nil
}

func extract(c *call, tool *policy.Tool, fetched Fetched) ([]records.Record, error) {
	switch {
	case fetched.Status == 401 || fetched.Status == 403:
		return nil, result.Fail(result.Refused, "The site answered %d. The person may need to log in.", fetched.Status)
	case fetched.Status == 404 || fetched.Status == 400:
		return nil, result.Fail(result.Invalid, "The site answered %d. Check the arguments.", fetched.Status)
	case fetched.Status >= 300:
		return nil, result.Fail(result.Unavailable, "The site answered %d. Try again later.", fetched.Status)
	}
	address := cmp.Or(page.ParseURL(c.Page.URL, fetched.URL), c.Page.URL)
	source := records.Source{URL: address, ContentType: fetched.ContentType, Body: fetched.Body, Redact: c.Redactor.Text}
	asksForLogin := false
	if tool.Read.Format.IsHTML() || strings.Contains(fetched.ContentType, "text/html") {
		other, err := c.readFetched(fetched)
		if err != nil {
			return nil, err
		}
		source.Root = other.Page.VisibleTree()
		asksForLogin = slices.ContainsFunc(other.Fields, func(f *forms.Field) bool { return f.Secret == secrets.Password })
	} else {
		c.LearnData(string(fetched.Body))
	}
	found, err := records.Extract(tool, c.in.Args, source, time.Now())
	// An empty list would be a wrong answer. A page may also have a login box beside a list that is empty.
	if asksForLogin && (err != nil || len(found) == 0 && wasRedirected(c, tool, source.URL)) {
		return nil, result.Fail(result.Refused, "The site answered with its login page. Ask the person to log in.")
	}
	return found, err
}

func wasRedirected(c *call, tool *policy.Tool, to *url.URL) bool {
	site, _ := records.Base(tool, c.Page.URL, c.Page.Root)
	asked, err := records.URL(tool, c.in.Args, cmp.Or(site, c.Page.URL))
	return err == nil && strings.TrimSuffix(asked.Path, "/") != strings.TrimSuffix(to.Path, "/")
}
