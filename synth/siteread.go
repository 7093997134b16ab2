package synth

import (
	"cmp"
	"errors"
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

// readTool returns the site-wide read tool of this name, or nil.
func (s *session) readTool(name string) *policy.Tool {
	for i := range s.policy.Tools {
		if tool := &s.policy.Tools[i]; tool.Read != nil && tool.Name == name {
			return tool
		}
	}
	return nil
}

// readDefinitions returns the site-wide read tools that this page offers.
func (s *session) readDefinitions() []Tool {
	var tools []Tool
	for i := range s.policy.Tools {
		tool := &s.policy.Tools[i]
		if tool.Read == nil || tool.Verdict == policy.Deny {
			continue
		}
		// A snapshot that is taken only to list forms lacks the links that `from` looks for.
		key := "read:" + tool.Name
		if _, offered := records.Base(tool, s.Page.URL, s.Page.Root); offered || s.call.Step == Relist && s.call.Known[key] != "" {
			annotations := reads
			annotations.Consequential = tool.Verdict == policy.Confirm
			tools = append(tools, Tool{Key: key, Name: tool.Name, Description: tool.Description, InputSchema: records.Schema(tool), Annotations: annotations})
		}
	}
	return tools
}

func (s *session) startRead(tool *policy.Tool, args arguments) (result.Object, error) {
	s.plan.Rule, s.plan.Button = tool.Source, tool.Name
	site, offered := records.Base(tool, s.Page.URL, s.Page.Root)
	if !offered || tool.Verdict == policy.Deny || tool.Verdict == policy.Prepare {
		return nil, result.Fail(result.Refused, "That tool is not offered on this page.")
	}
	address, err := records.URL(tool, args, site)
	if err != nil {
		return nil, err
	}
	s.reply.Act = &Act{How: Fetch, Fetch: []string{address.String()}}
	if tool.Verdict == policy.Confirm {
		s.askAboutTool(args, "The agent would get to read this: "+tool.Description)
		s.reply.Act.Prompt.Method, s.reply.Act.Prompt.Destination = "GET", s.Page.Short(address)
	}
	return nil, nil
}

func (s *session) reportRead(tool *policy.Tool) (result.Object, error) {
	if len(s.call.Outcome.Fetched) == 0 {
		return nil, result.Fail(result.Unavailable, "The site did not answer. Try again.")
	}
	var items []result.Item
	for _, fetched := range s.call.Outcome.Fetched {
		found, err := s.extract(tool, fetched)
		var index *records.IndexError
		if errors.As(err, &index) && !s.plan.FollowedIndex {
			return nil, s.followIndex(index.Sitemaps)
		} else if err != nil {
			return nil, err
		}
		for _, record := range found {
			var object result.Object
			for _, field := range record {
				object = append(object, result.Member{Key: field.Name, Value: field.Value})
			}
			items = append(items, result.Item{List: "results", ID: string(result.JSON(object)), Value: func() any { return object }})
		}
	}
	head := result.Result(result.OK).With("total", len(items)).With("results", []any{})
	return s.Items(head, items, arguments(s.call.Args).text("cursor"), len(items))
}

func (s *session) followIndex(sitemaps []*url.URL) error {
	if len(sitemaps) == 0 || len(sitemaps) > maxSitemaps {
		return result.Fail(result.Unavailable, "The sitemap lists %d other sitemaps, and from 1 to %d can be read.", len(sitemaps), maxSitemaps)
	}
	s.plan.FollowedIndex, s.reply.Act = true, &Act{How: Fetch}
	for _, sitemap := range sitemaps {
		s.reply.Act.Fetch = append(s.reply.Act.Fetch, sitemap.String())
	}
	return nil
}

func (s *session) extract(tool *policy.Tool, fetched Fetched) ([]records.Record, error) {
	switch {
	case fetched.Status == 401 || fetched.Status == 403:
		return nil, result.Fail(result.Refused, "The site answered %d. The person may need to log in.", fetched.Status)
	case fetched.Status == 404 || fetched.Status == 400:
		return nil, result.Fail(result.Invalid, "The site answered %d. Check the arguments.", fetched.Status)
	case fetched.Status >= 300:
		return nil, result.Fail(result.Unavailable, "The site answered %d. Try again later.", fetched.Status)
	}
	source := records.Source{URL: page.ParseURL(s.Page.URL, fetched.URL), ContentType: fetched.ContentType, Body: fetched.Body, Redact: s.Redactor.Text}
	if source.URL == nil {
		source.URL = s.Page.URL
	}
	asksForLogin := false
	if tool.Read.Format.IsHTML() || strings.Contains(fetched.ContentType, "text/html") {
		other, err := s.readFetched(fetched)
		if err != nil {
			return nil, err
		}
		source.Root = other.Page.VisibleTree()
		asksForLogin = slices.ContainsFunc(other.Fields, func(f *forms.Field) bool { return f.Secret == secrets.Password })
	}
	found, err := records.Extract(tool, s.call.Args, source, time.Now())
	// An empty list would be a wrong answer. A page may also have a login box beside a list that is empty.
	if asksForLogin && (err != nil || len(found) == 0 && s.wasRedirected(tool, source.URL)) {
		return nil, result.Fail(result.Refused, "The site answered with its login page. Ask the person to log in.")
	}
	return found, err
}

func (s *session) wasRedirected(tool *policy.Tool, to *url.URL) bool {
	site, _ := records.Base(tool, s.Page.URL, s.Page.Root)
	asked, err := records.URL(tool, s.call.Args, cmp.Or(site, s.Page.URL))
	return err == nil && strings.TrimSuffix(asked.Path, "/") != strings.TrimSuffix(to.Path, "/")
}
