package agentcore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/bedrockagentcore"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/text/webpage"
	"github.com/synth/synth/tools"
)

// A Browser gives an agent tools to search and read the web. It first fetches a page by plain
// HTTP, and opens it in AgentCore's Chromium only if the page needs a browser. Cookies are not
// kept between calls.
type Browser struct {
	// ID names a browser of your own, in place of AWS's.
	ID string
	// SearchPage is the address of a search engine, to which the query is appended, such as
	// "https://example.com/search?q=". The default is AgentCore's web search.
	SearchPage string
	// Web limits the addresses that the model may ask for. It does not limit where a page then takes
	// the browser. Only the browser's own network settings do that.
	Web tools.Web

	aws link
}

type navigateArgs struct {
	URL    string `json:"url" jsonschema:"address of the page"`
	Render bool   `json:"render,omitempty" jsonschema:"run its JavaScript, if something was missing without"`
	Offset int    `json:"offset,omitempty" jsonschema:"where to go on in a long page" min:"0"`
}

type searchArgs struct {
	Query string `json:"query" jsonschema:"what to search for"`
}

// Toolkit returns the tools browser_search and browser_navigate.
func (b *Browser) Toolkit() synth.Toolkit {
	return synth.Toolkit{Name: "browser", Tools: []synth.Tool{
		synth.NewTool("browser_search", "Search the web, and list titles, addresses and excerpts.", b.search, synth.Read),
		synth.NewTool("browser_navigate", "Read a web page as Markdown, in a real browser if it needs one.", b.navigate, synth.Read),
	}}
}

func (b *Browser) search(ctx context.Context, a searchArgs) (string, error) {
	if b.SearchPage != "" {
		return b.navigate(ctx, navigateArgs{URL: b.SearchPage + url.QueryEscape(a.Query)})
	}
	s, err := b.aws.open(ctx)
	if err != nil {
		return "", err
	}
	out, err := s.InvokeWebSearch(ctx, &bedrockagentcore.InvokeWebSearchInput{WebSearchId: new("web-search.v1"), SearchQuery: &a.Query, MaxResults: new(int32(8))})
	if err != nil {
		return "", s.Explain("searching the web", err)
	}
	var list strings.Builder
	for i, hit := range out.Results {
		fmt.Fprintf(&list, "%d. %s\n%s\n%.1000s\n\n", i+1, aws.ToString(hit.Title), aws.ToString(hit.Url), aws.ToString(hit.Text))
	}
	return cmp.Or(strings.TrimSpace(list.String()), "No results."), nil
}

func (b *Browser) navigate(ctx context.Context, a navigateArgs) (string, error) {
	kit, err := tools.Kit{Web: b.Web}.Only("web_fetch")
	if err != nil {
		return "", err
	}
	fetch := func(offset int) (string, error) {
		page, err := kit.Tools[0].Run(ctx, strictjson.Must(map[string]any{"url": a.URL, "offset": offset}))
		return page.Text, err
	}
	// Even a page that is to be rendered is fetched, which refuses what Web does not allow.
	text, err := fetch(0)
	refusal, _ := errors.AsType[*webpage.Refusal](err)
	wantsBrowser := refusal != nil && slices.Contains([]int{http.StatusForbidden, http.StatusTooManyRequests, http.StatusServiceUnavailable}, refusal.Code)
	switch {
	case err != nil && !wantsBrowser:
		return "", err
	case wantsBrowser || a.Render || isShell(text):
		if text, err = b.render(ctx, strings.TrimSpace(a.URL)); err != nil {
			return "", err
		}
		return webpage.Part(cmp.Or(text, "(the page has no text)"), a.Offset)
	case a.Offset > 0:
		return fetch(a.Offset)
	}
	return text, nil
}

// isShell reports whether a page says little but that scripts will fill it.
func isShell(text string) bool {
	const little = 1000
	waits, _ := regexp.MatchString(`(?i)(need|enabl|requir|turn on|support)\w*.{0,20}javascript|javascript.{0,20}(enabled|disabled|required)|\bloading\b|just a moment`, text[:min(len(text), little)])
	return waits && len(text) < little
}

// settled gives a page's HTML once it has not changed for a moment, or after ten seconds.
const settled = `new Promise(resolve => {
	const give = () => resolve([location.href, document.documentElement.outerHTML.slice(0, 5e6)]);
	let quiet = setTimeout(give, 1000);
	new MutationObserver(() => { clearTimeout(quiet); quiet = setTimeout(give, 1000); }).observe(document, {subtree: true, childList: true, characterData: true});
	setTimeout(give, 10000);
})`

// render reads a page in a browser session of its own.
func (b *Browser) render(ctx context.Context, address string) (string, error) {
	const lifetime = 5 * time.Minute
	s, err := b.aws.open(ctx)
	if err != nil {
		return "", err
	}
	id := cmp.Or(b.ID, "aws.browser.v1")
	started, err := s.StartBrowserSession(ctx, &bedrockagentcore.StartBrowserSessionInput{BrowserIdentifier: &id, SessionTimeoutSeconds: new(int32(lifetime.Seconds()))})
	if err != nil {
		return "", s.Explain("starting a browser", err)
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
		defer cancel()
		_, _ = s.StopBrowserSession(ctx, &bedrockagentcore.StopBrowserSessionInput{BrowserIdentifier: &id, SessionId: started.SessionId}) // it ends with its lifetime anyway
	}()
	if started.Streams == nil || started.Streams.AutomationStream == nil {
		return "", errors.New("the browser session has no automation stream")
	}
	endpoint := aws.ToString(started.Streams.AutomationStream.StreamEndpoint)
	// The handshake is signed as the empty GET that it begins as.
	handshake, err := http.NewRequestWithContext(ctx, http.MethodGet, "http"+strings.TrimPrefix(endpoint, "ws"), nil)
	if err == nil {
		err = s.Sign(handshake, "bedrock-agentcore", nil)
	}
	if err != nil {
		return "", s.Explain("connecting to the browser", err)
	}
	allocator, disconnect := remote.NewAllocator(ctx, endpoint, remote.WithDialHTTPHeader(handshake.Header), remote.WithDialTimeout(time.Minute))
	defer disconnect()
	tab, closeTab := chromedp.NewContext(allocator, chromedp.WithErrorf(func(string, ...any) {}))
	defer closeTab()
	response, err := chromedp.Run(tab, chromedp.NavigateResponse(address))
	if err != nil {
		return "", s.Explain("opening the page in the browser", err)
	}
	page, err := chromedp.Run(tab, chromedp.Evaluate[[2]string](settled, chromedp.EvalAwaitPromise))
	if err != nil && ctx.Err() == nil { // a script has led on to another page, whose status is its own
		response = nil
		page, err = chromedp.Run(tab, chromedp.Evaluate[[2]string](settled, chromedp.EvalAwaitPromise))
	}
	if err != nil {
		return "", s.Explain("reading the page in the browser", err)
	}
	if response != nil && response.Status >= http.StatusBadRequest {
		return "", &webpage.Refusal{URL: response.URL, Status: fmt.Sprint(response.Status, " ", http.StatusText(int(response.Status))), Code: int(response.Status)}
	}
	return webpage.Markdown(ctx, page[1], page[0])
}
