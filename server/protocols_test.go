package server_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/protocol/httpauth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server"
)

func TestMCPIsBehindKeysAndScopes(t *testing.T) {
	db := journal.NewMemory()
	reader, _ := server.CreateKey(t.Context(), db, "reader", server.Read)
	runner, _ := server.CreateKey(t.Context(), db, "runner", server.Run)
	boss, _ := server.CreateKey(t.Context(), db, "boss", server.Run, server.Approve)
	send := synth.Func("send", func(ctx context.Context, text string) (string, error) {
		copies, err := synth.Ask[int](ctx, "copies", "How many copies?")
		return fmt.Sprint(synth.Info(ctx).Caller, " sent ", copies, " ", text), err
	})
	srv, err := server.New(server.Config{Store: db, Runners: []synth.Runner{send}})
	if err != nil {
		t.Fatal(err)
	}
	web := httptest.NewServer(srv)
	defer web.Close()
	defer srv.Close()
	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, &sdk.ClientOptions{
		ElicitationHandler: func(context.Context, *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
			return &sdk.ElicitResult{Action: "accept", Content: map[string]any{"value": 2}}, nil
		},
	})
	for _, version := range []string{"2025-11-25", "2026-07-28"} {
		for key, want := range map[string]string{"": "Unauthorized", reader: "Forbidden", runner: "waits for a person", boss: "boss sent 2 letters"} {
			transport := &sdk.StreamableClientTransport{Endpoint: web.URL + "/mcp", HTTPClient: &http.Client{Transport: httpauth.Peer{URL: web.URL, Token: key}}}
			session, err := client.Connect(t.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: version})
			got := fmt.Sprint(err)
			if err == nil {
				res, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "send", Arguments: map[string]any{"input": "letters"}})
				if session.Close(); err != nil || session.InitializeResult().ProtocolVersion != version {
					t.Fatal(version, session.InitializeResult().ProtocolVersion, err)
				}
				got = res.Content[0].(*sdk.TextContent).Text
			}
			if !strings.Contains(got, want) {
				t.Errorf("%s: got %q, want %q", version, got, want)
			}
		}
	}
}
