package server

import (
	"context"
	"net/http"
	"net/url"
	"path"

	"github.com/synth/synth"
	"github.com/synth/synth/server/internal/frontend"
)

// This file serves web front ends. Package frontend speaks their protocols.

type stoppedRuns struct {
	RunIDs []string `json:"run_ids"`
}

func (s *Server) frontEndRoutes() []route {
	const stopSummary = "Cancel the runs of a thread that are not over"
	return []route{
		{pattern: "POST /v1/ag-ui/{agent}", scope: Run, audience: users, summary: "Chat by AG-UI", request: frontend.AGUIRequest{}, response: eventStream, handle: s.postAGUI},
		{pattern: "POST /v1/ag-ui/{agent}/{id}/stop", scope: Run, audience: users, summary: stopSummary, response: stoppedRuns{}, handle: s.stopThread},
		{pattern: "POST /v1/ai-sdk/{agent}", scope: Run, audience: users, summary: "Chat by the AI SDK's UI message stream", request: frontend.AISDKRequest{}, response: eventStream, handle: s.postAISDK},
		{pattern: "GET /v1/ai-sdk/{agent}/{id}/stream", scope: Read, audience: users, summary: "Stream a thread's unfinished turn again", response: eventStream, handle: s.reconnectAISDK},
		{pattern: "GET /v1/ai-sdk/{agent}/{id}/messages", scope: Read, audience: users, summary: "Get a thread as the AI SDK's messages", response: []frontend.UIMessage{}, handle: s.historyAISDK},
		{pattern: "POST /v1/ai-sdk/{agent}/{id}/stop", scope: Run, audience: users, summary: stopSummary, response: stoppedRuns{}, handle: s.stopThread},
	}
}

// AGUI returns the routes under /v1/ag-ui/{agent} as a handler that can be mounted at any path,
// and at the paths below it. Requests face the same sign-in, keys and limits.
func (s *Server) AGUI(agent string) http.Handler { return s.frontEnd("/v1/ag-ui", agent) }

// AISDK is [Server.AGUI] for the routes under /v1/ai-sdk/{agent}, which useChat calls.
func (s *Server) AISDK(agent string) http.Handler { return s.frontEnd("/v1/ai-sdk", agent) }

func (s *Server) frontEnd(prefix, agent string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		target := prefix + "/" + url.PathEscape(agent)
		above, last := path.Split(r.URL.EscapedPath())
		if last == "stop" || r.Method != http.MethodPost && (last == "stream" || last == "messages") {
			target += "/" + path.Base(above) + "/" + last
		}
		inner := r.Clone(r.Context())
		inner.URL.RawPath = target
		inner.URL.Path, _ = url.PathUnescape(target) // its parts have just been escaped
		s.ServeHTTP(w, inner)
	})
}

// chatOf returns the chat with the agent that a request names.
func (s *Server) chatOf(r *http.Request) (*frontend.Chat, error) {
	_, err := s.named(r.Context(), r.PathValue("agent"))
	return &frontend.Chat{Backend: frontEndBackend{s}, Agent: r.PathValue("agent")}, err
}

func (s *Server) postAGUI(w http.ResponseWriter, r *http.Request) error {
	var req frontend.AGUIRequest
	chat, err := s.chatOf(r)
	if err == nil {
		err = readJSON(w, r, &req, true)
	}
	if err != nil {
		return err
	}
	return chat.PostAGUI(r.Context(), w, &req)
}

func (s *Server) postAISDK(w http.ResponseWriter, r *http.Request) error {
	var req frontend.AISDKRequest
	chat, err := s.chatOf(r)
	if err == nil {
		err = readJSON(w, r, &req, true)
	}
	if err != nil {
		return err
	}
	return chat.PostAISDK(r.Context(), w, &req)
}

func (s *Server) reconnectAISDK(w http.ResponseWriter, r *http.Request) error {
	chat, err := s.chatOf(r)
	if err != nil {
		return err
	}
	return chat.ReconnectAISDK(r.Context(), w, r.PathValue("id"))
}

func (s *Server) historyAISDK(w http.ResponseWriter, r *http.Request) error {
	chat, err := s.chatOf(r)
	if err != nil {
		return err
	}
	messages, err := chat.HistoryAISDK(r.Context(), r.PathValue("id"))
	if err == nil {
		writeJSON(w, http.StatusOK, messages)
	}
	return err
}

func (s *Server) stopThread(w http.ResponseWriter, r *http.Request) error {
	chat, err := s.chatOf(r)
	if err != nil {
		return err
	}
	ids, err := chat.Stop(r.Context(), r.PathValue("id"))
	if err == nil {
		writeJSON(w, http.StatusOK, stoppedRuns{ids})
	}
	return err
}

// A frontEndBackend is a server as package frontend needs it.
type frontEndBackend struct{ *Server }

// Follow implements [frontend.Backend]. The run has been loaded from the caller's store, so it is theirs to see.
func (b frontEndBackend) Follow(ctx context.Context, runID string, from int64, emit func([]synth.Event) error) (*synth.Result, error) {
	w, leave := b.hub.watch(ctx, runID, everyEvent)
	defer leave()
	f := follower{watcher: w, s: b.Server, id: runID, from: from, emit: emit}
	return f.follow(ctx, false)
}

// MayAnswer implements [frontend.Backend].
func (frontEndBackend) MayAnswer(ctx context.Context, kind string) error {
	return Caller(ctx).Require(scopeToAnswer(kind))
}

// scopeToAnswer returns the scope that answering an item of some kind needs. A client's call is no decision.
func scopeToAnswer(kind string) Scope {
	if kind == synth.KindClientCall {
		return Run
	}
	return Approve
}
