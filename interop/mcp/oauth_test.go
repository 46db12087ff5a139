package mcp_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/interop/mcp"
)

// refusingResource starts an MCP server that is its own authorization server, and refuses the parameter "resource".
func refusingResource(t *testing.T) string {
	routes := http.NewServeMux()
	web := httptest.NewServer(routes)
	t.Cleanup(web.Close)
	reply := func(w http.ResponseWriter, status int, body object) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body)
	}
	routes.HandleFunc("/.well-known/oauth-protected-resource/mcp", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, object{"resource": web.URL + "/mcp", "authorization_servers": []string{web.URL}})
	})
	routes.HandleFunc("/.well-known/oauth-authorization-server", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, object{
			"issuer": web.URL, "authorization_endpoint": web.URL + "/authorize", "token_endpoint": web.URL + "/token",
			"response_types_supported": []string{"code"}, "code_challenge_methods_supported": []string{"S256"},
		})
	})
	routes.HandleFunc("/authorize", func(w http.ResponseWriter, r *http.Request) {
		back := url.Values{"state": {r.FormValue("state")}, "code": {"granted"}}
		if r.Form.Has("resource") {
			back.Set("error", "invalid_target")
		}
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?"+back.Encode(), http.StatusFound)
	})
	routes.HandleFunc("/token", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("grant_type") == "" || r.Form.Has("resource") {
			reply(w, http.StatusBadRequest, object{"error": "invalid_request", "error_description": "The 'resource' request parameter is not supported."})
			return
		}
		reply(w, http.StatusOK, object{"access_token": "good", "token_type": "Bearer"})
	})
	tools := &mcp.Server{Tools: []synth.Tool{answering("ping", synth.Value{Text: "pong"})}}
	routes.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer good" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		tools.ServeHTTP(w, r)
	})
	return web.URL + "/mcp"
}

func TestAnAuthorizationServerThatRefusesResourceCanBeUsed(t *testing.T) {
	browser := func(ctx context.Context, address string) error {
		req, _ := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
		resp, err := http.DefaultClient.Do(req)
		if err == nil {
			resp.Body.Close()
		}
		return err
	}
	address := refusingResource(t)
	for who, open := range map[string]func(context.Context, string) error{"a program": nil, "a person": browser} {
		for _, omit := range []bool{false, true} {
			c := &mcp.Client{URL: address, OAuth: &mcp.OAuth{ClientID: "id", ClientSecret: "secret", Open: open, OmitResource: omit}}
			tools, err := c.Tools(t.Context())
			c.Close()
			if omit && len(tools) != 1 || !omit && (err == nil || !strings.Contains(err.Error(), "omit_resource")) {
				t.Errorf("%s, omitting it: %t, got %d tools and %v", who, omit, len(tools), err)
			}
		}
	}
}
