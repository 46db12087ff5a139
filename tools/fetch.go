package tools

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/text/webpage"
)

type fetchArgs struct {
	URL    string `json:"url" jsonschema:"address of the page"`
	Offset int    `json:"offset,omitempty" jsonschema:"where to go on in a long page" min:"0"`
}

func webFetchTool(k Kit) synth.Tool {
	return synth.NewTool("web_fetch", "Read a web page as Markdown.", newWebClient(k.Web).fetch, synth.Read)
}

func (c webClient) fetch(ctx context.Context, a fetchArgs) (string, error) {
	d, err := c.do(ctx, workspace{}.newGate(ctx, "web_fetch", a), requestArgs{
		URL: a.URL, Method: http.MethodGet, Headers: []string{"Accept: text/markdown, text/html;q=0.9, */*;q=0.5"},
	})
	if err != nil {
		return "", err
	}
	if d.unfollowed != "" {
		return "", fault.New(synth.ErrRejected, "permissions", "", "%s", d.unfollowed)
	}
	if d.StatusCode >= http.StatusBadRequest {
		return "", &webpage.Refusal{URL: d.Request.URL.Redacted(), Status: d.Status, Code: d.StatusCode}
	}
	text, isText := d.text()
	if isText && strings.Contains(cmp.Or(d.Header.Get("Content-Type"), http.DetectContentType(d.data)), "html") {
		if text, err = webpage.Markdown(ctx, text, d.Request.URL.String()); err != nil {
			return "", err
		}
	}
	if d.cut {
		text += cutNote
	}
	page, err := webpage.Part(text, a.Offset)
	if err != nil {
		return "", err
	}
	return cmp.Or(page, "(the page has no text; it may need JavaScript)"), nil
}
