package server_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/synth/synth"
	"github.com/synth/synth/knowledge"
	"github.com/synth/synth/server"
	"github.com/synth/synth/synthtest"
)

func TestKnowledgeIsListedSyncedAndSearched(t *testing.T) {
	base := &knowledge.Base{Name: "n", FS: fstest.MapFS{"returns.md": {Data: []byte("Goods may be returned.")}, "cut.docx": {}}}
	agent := &synth.Agent{Name: "shop", Model: synthtest.Script(), Toolkits: []synth.Toolkit{base.Toolkit()}}
	r := start(t, server.Config{}, agent, echo())
	for _, c := range []struct {
		line   string
		status int
		has    string
	}{
		{"GET /v1/knowledge/shop/documents", 200, `{"documents":[]}`},
		{"POST /v1/knowledge/shop/sync", 200, `"added":1`},
		{"GET /v1/knowledge/shop/documents", 200, `"problem":"it is damaged`},
		{"GET /v1/knowledge/shop/search?query=returns&passages=1", 200, `"file":"returns.md"`},
		{"GET /v1/knowledge/shop/search?query=zebra", 200, `{"passages":[]}`},
		{"GET /v1/knowledge/shop/search", 400, "the query is empty"},
		{"GET /v1/knowledge/shop/search?query=a&passages=51", 400, "from 1 to 50"},
		{"GET /v1/knowledge/echo/documents", 200, `"no_base":true`},
		{"POST /v1/knowledge/echo/sync", 404, "no knowledge base"},
	} {
		if got := r.want(c.status, c.line, ""); !strings.Contains(got, c.has) {
			t.Errorf("%s: got %s", c.line, got)
		}
	}
}
