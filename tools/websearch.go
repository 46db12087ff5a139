package tools

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
)

type searchArgs struct {
	Query string `json:"query" jsonschema:"what to search for"`
	Limit int    `json:"limit,omitempty" jsonschema:"most results to show; 5 if left out" min:"1" max:"20"`
}

type searchEngine struct {
	variable string
	request  func(ctx context.Context, key string, a searchArgs) (*http.Request, error)
}

var searchEngines = []searchEngine{
	{"BRAVE_API_KEY", func(ctx context.Context, key string, a searchArgs) (*http.Request, error) {
		query := url.Values{"q": {a.Query}, "count": {strconv.Itoa(a.Limit)}, "text_decorations": {"false"}}
		req, err := http.NewRequestWithContext(ctx, http.MethodGet, "https://api.search.brave.com/res/v1/web/search?"+query.Encode(), nil)
		if err == nil {
			req.Header.Set("X-Subscription-Token", key)
		}
		return req, err
	}},
	{"TAVILY_API_KEY", func(ctx context.Context, key string, a searchArgs) (*http.Request, error) {
		body, _ := json.Marshal(map[string]any{"query": a.Query, "max_results": a.Limit}) // plain values
		req, err := http.NewRequestWithContext(ctx, http.MethodPost, "https://api.tavily.com/search", bytes.NewReader(body))
		if err == nil {
			req.Header.Set("Authorization", "Bearer "+key)
			req.Header.Set("Content-Type", "application/json")
		}
		return req, err
	}},
	{"SERPAPI_API_KEY", func(ctx context.Context, key string, a searchArgs) (*http.Request, error) {
		query := url.Values{"engine": {"google"}, "q": {a.Query}, "num": {strconv.Itoa(a.Limit)}, "api_key": {key}}
		return http.NewRequestWithContext(ctx, http.MethodGet, "https://serpapi.com/search.json?"+query.Encode(), nil)
	}},
}

func (e searchEngine) key() string { return strings.TrimSpace(os.Getenv(e.variable)) }

func (e searchEngine) configured() bool { return e.key() != "" }

func canSearch() bool { return slices.ContainsFunc(searchEngines, searchEngine.configured) }

func webSearchTool(Kit) synth.Tool {
	// The addresses are fixed, so they need no guard, and a key follows no redirect.
	return newWebSearch(&http.Client{
		Timeout:       webTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	})
}

func newWebSearch(client *http.Client) synth.Tool {
	return synth.NewTool("web_search", "Search the web, and list titles, addresses and excerpts.",
		func(ctx context.Context, a searchArgs) (string, error) {
			i := slices.IndexFunc(searchEngines, searchEngine.configured)
			if i < 0 {
				return "", fault.New(fault.Config, "tools", "Set one of them.", "web_search needs BRAVE_API_KEY, TAVILY_API_KEY or SERPAPI_API_KEY")
			}
			engine := searchEngines[i]
			a.Limit = cmp.Or(a.Limit, 5)
			text, err := engine.search(ctx, client, a)
			if err != nil {
				// Errors quote addresses and replies, and either can hold the key.
				hide := strings.NewReplacer(engine.key(), "[key]", url.QueryEscape(engine.key()), "[key]")
				return "", cmp.Or(ctx.Err(), fmt.Errorf("the search with %s failed: %.400s", engine.variable, hide.Replace(err.Error())))
			}
			return text, nil
		}, synth.Read)
}

func (e searchEngine) search(ctx context.Context, client *http.Client, a searchArgs) (string, error) {
	req, err := e.request(ctx, e.key(), a)
	if err != nil {
		return "", err
	}
	req.Header.Set("Accept", "application/json")
	resp, err := client.Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxDownload))
	if err != nil {
		return "", err
	}
	if resp.StatusCode != http.StatusOK {
		return "", errors.New(resp.Status + ": " + string(body))
	}
	// The union of the three replies.
	type hit struct{ Title, URL, Link, Description, Content, Snippet string }
	var reply struct {
		Web     struct{ Results []hit }
		Results []hit
		Organic []hit `json:"organic_results"`
	}
	if err := json.Unmarshal(body, &reply); err != nil {
		return "", err
	}
	hits := slices.Concat(reply.Web.Results, reply.Results, reply.Organic)
	var out strings.Builder
	for i, h := range hits[:min(len(hits), a.Limit)] {
		fmt.Fprintf(&out, "%d. %s\n%s\n%.1000s\n\n", i+1, h.Title, cmp.Or(h.URL, h.Link), cmp.Or(h.Description, h.Content, h.Snippet))
	}
	return cmp.Or(strings.TrimSpace(out.String()), "No results."), nil
}
