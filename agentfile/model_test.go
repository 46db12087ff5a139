package agentfile_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/synth/synth"
)

func TestModelKeysReachTheRequestAndTheCost(t *testing.T) {
	bodies := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies <- string(body)
		fmt.Fprint(w, `{"output":[{"type":"message","content":[{"text":"Hi"}]}],
			"usage":{"input_tokens":3000000,"output_tokens":0,"input_tokens_details":{"cached_tokens":2000000}}}`)
	}))
	defer server.Close()
	file, err := load(t, `
model: azure/prod
family: gpt-6-astra
base_url: `+server.URL+`
effort: none
provider_tools: [web_search]
extra: {include: null}
price: {input: 1, output: 2, cached: 0}
`)
	if err != nil {
		t.Fatal(err)
	}
	res, err := synth.Run(t.Context(), file.Runner, "Hello")
	if err != nil {
		t.Fatal(err)
	}
	if body := <-bodies; !strings.Contains(body, `"effort":"low"`) || !strings.Contains(body, `"web_search"`) || strings.Contains(body, "include") {
		t.Errorf("sent %s", body)
	}
	if *res.Cost != 1 {
		t.Errorf("cost %v", *res.Cost)
	}
}

func TestPermissionsCannotPromiseToHoldBackAProvidersTool(t *testing.T) {
	for permissions, refused := range map[string]bool{
		`{deny: [shell]}`:                                           false,
		`{default: ask, allow: [web_fetch]}`:                        false,
		`{ask: ["web_*"]}`:                                          true,
		`{deny: ["web_fetch(https://a.example/*)"]}`:                true,
		`{default: deny}`:                                           true,
		`{default: ask, allow: ["web_fetch(https://a.example/*)"]}`: true,
	} {
		_, err := load(t, "model: test\ntools: [shell]\nprovider_tools: [web_fetch]\npermissions: "+permissions)
		if (err != nil) != refused || refused && !strings.Contains(err.Error(), "hold back") {
			t.Errorf("%s gave %v", permissions, err)
		}
	}
	if _, err := load(t, "model: test\nprovider_tools: [web_serch]"); err == nil {
		t.Error("an unknown tool was taken")
	}
}
