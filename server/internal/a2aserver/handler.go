// Package a2aserver offers an entrypoint over the Agent2Agent protocol, for package server.
package a2aserver

import (
	"cmp"
	"context"
	"encoding/json"
	"iter"
	"net/http"
	"net/url"
	"strings"
	"time"

	sdk "github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/protocol/a2awire"
)

// A Host stores and drives the runs behind tasks. A run goes on
// when its stream is left, and a stream's last event has the Result, if the run started.
type Host interface {
	// Begin starts a run, or follows the one that has this id and input.
	Begin(ctx context.Context, entrypoint, runID, threadID string, in synth.Value) iter.Seq2[synth.Event, error]
	Resume(ctx context.Context, runID string, answers ...synth.Answer) iter.Seq2[synth.Event, error]
	// Events follows a run after the record numbered seq.
	Events(ctx context.Context, runID string, seq int64) iter.Seq2[synth.Event, error]
	Load(ctx context.Context, runID string) (*synth.Result, error)
	Cancel(ctx context.Context, runID string) (*synth.Result, error)
	// Caller names who made a request.
	Caller(ctx context.Context) string
}

// A Handler serves one entrypoint: its card to GET, and JSON-RPC to POST. A task is a
// run, and a context is a thread. It checks no keys.
type Handler struct {
	Host Host
	// Entrypoint is the host's name for it, which for a bundle is not its own.
	Entrypoint string
	Spec       synth.Spec
	// Path is where the JSON-RPC endpoint is, from the folder that holds the card's /.well-known.
	Path string
	// Bearer has the card ask for a bearer token.
	Bearer bool
}

// ServeHTTP implements [http.Handler].
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(h.card(r)) // the caller has left
		return
	}
	a2asrv.NewJSONRPCHandler(tasks{h}, a2asrv.WithTransportKeepAlive(15*time.Second)).ServeHTTP(w, r)
}

func (h *Handler) card(r *http.Request) *sdk.AgentCard {
	scheme := "http"
	if r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https" {
		scheme = "https"
	}
	asked, err := url.ParseRequestURI(r.RequestURI) // r.URL lacks any prefix that a mux stripped
	if err != nil {
		asked = r.URL
	}
	endpoint := scheme + "://" + r.Host + strings.TrimSuffix(asked.EscapedPath(), a2awire.CardPath) + h.Path
	description := cmp.Or(h.Spec.Description, "The agent "+h.Spec.Name+".")
	modes := []string{"text/plain", "application/json"}
	card := &sdk.AgentCard{
		Name: h.Spec.Name, Description: description, Version: "1",
		SupportedInterfaces: []*sdk.AgentInterface{sdk.NewAgentInterface(endpoint, sdk.TransportProtocolJSONRPC)},
		Capabilities:        sdk.AgentCapabilities{Streaming: true},
		DefaultInputModes:   modes, DefaultOutputModes: modes,
		Skills: []sdk.AgentSkill{{ID: h.Spec.Name, Name: h.Spec.Name, Description: description, Tags: []string{h.Spec.Kind}}},
	}
	if h.Bearer {
		card.SecuritySchemes = sdk.NamedSecuritySchemes{"bearer": sdk.HTTPAuthSecurityScheme{Scheme: "Bearer"}}
		card.SecurityRequirements = sdk.SecurityRequirementsOptions{{"bearer": {}}}
	}
	return card
}
