// Package acp is `synth acp`: it offers a target to an editor over the Agent Client
// Protocol. A session is a thread, a prompt is a run, and a permission request is a pending item.
package acp

import (
	"cmp"
	"context"
	"crypto/rand"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/memory"
)

// Config says what to offer.
type Config struct {
	// Console has the protocol on In and Out, and the editor's log on Err.
	Console *console.Console
	Store   journal.Store
	Target  console.Target
	// Spec describes the entrypoint, and Path is the target's, as its runs record it.
	Spec synth.Spec
	Path string
	// Version is Synth's.
	Version string
	// Command words the commands that are suggested.
	Command console.CommandLine
}

// agent implements [sdk.Agent] and [sdk.AgentLoader].
type agent struct {
	Config
	// life ends when the process is told to stop.
	life   context.Context
	editor *sdk.AgentSideConnection
	// connected is closed once editor is set.
	connected chan struct{}
	// prompts is held for reading by each prompt under way.
	prompts sync.RWMutex

	mu       sync.Mutex
	sessions map[sdk.SessionId]*session
}

type session struct {
	// turn is held by the prompt under way, and guards allowed.
	turn    sync.Mutex
	allowed console.Allowances
	// cancelled is set if the person has stopped the last prompt, whose run the next one then replaces.
	cancelled atomic.Bool
}

// Serve answers the editor until it leaves or ctx ends. A run under way is then
// interrupted, and one that waits for permission stays paused.
func Serve(ctx context.Context, cfg Config) {
	ctx, stop := context.WithCancel(ctx)
	a := &agent{Config: cfg, life: ctx, connected: make(chan struct{}), sessions: map[sdk.SessionId]*session{}}
	a.editor = sdk.NewAgentSideConnection(a, cfg.Console.Out, cfg.Console.In)
	close(a.connected)
	select {
	case <-a.editor.Done():
	case <-ctx.Done():
	}
	stop()
	a.prompts.Lock() // the runs record how they stopped before the store closes
	defer a.prompts.Unlock()
}

func (a *agent) Initialize(context.Context, sdk.InitializeRequest) (sdk.InitializeResponse, error) {
	return sdk.InitializeResponse{
		ProtocolVersion: sdk.ProtocolVersionNumber,
		AgentInfo:       &sdk.Implementation{Name: "synth", Title: &a.Spec.Name, Version: a.Version},
		AuthMethods:     []sdk.AuthMethod{},
		AgentCapabilities: sdk.AgentCapabilities{
			LoadSession:        true,
			PromptCapabilities: sdk.PromptCapabilities{Image: true, EmbeddedContext: true},
			SessionCapabilities: sdk.SessionCapabilities{
				List: &sdk.SessionListCapabilities{}, Resume: &sdk.SessionResumeCapabilities{},
			},
		},
	}, nil
}

// open lets a session take prompts.
func (a *agent) open(id sdk.SessionId, servers []sdk.McpServer) {
	if len(servers) > 0 {
		a.Console.Say(console.Yellow, "Warning: the editor's MCP servers are not used. Name them in the agent, whose permissions then apply to them.")
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.sessions[id] == nil {
		a.sessions[id] = new(session)
	}
}

func (a *agent) session(id sdk.SessionId) (*session, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if s := a.sessions[id]; s != nil {
		return s, nil
	}
	return nil, protocolError(console.Usage("Create or load it first.", "the session %.80q is not open", id))
}

func (a *agent) NewSession(_ context.Context, req sdk.NewSessionRequest) (sdk.NewSessionResponse, error) {
	id := sdk.SessionId("acp-" + strings.ToLower(rand.Text()[:12]))
	a.open(id, req.McpServers)
	return sdk.NewSessionResponse{SessionId: id}, nil
}

func (a *agent) thread(ctx context.Context, id sdk.SessionId) (*memory.Thread, error) {
	return memory.Threads{Store: a.Store}.Get(ctx, string(id))
}

func (a *agent) LoadSession(ctx context.Context, req sdk.LoadSessionRequest) (sdk.LoadSessionResponse, error) {
	thread, err := a.thread(ctx, req.SessionId)
	if err != nil {
		return sdk.LoadSessionResponse{}, protocolError(err)
	}
	a.open(req.SessionId, req.McpServers)
	a.narrator(ctx, req.SessionId).replay(thread)
	return sdk.LoadSessionResponse{}, nil
}

func (a *agent) ResumeSession(ctx context.Context, req sdk.ResumeSessionRequest) (sdk.ResumeSessionResponse, error) {
	if _, err := a.thread(ctx, req.SessionId); err != nil {
		return sdk.ResumeSessionResponse{}, protocolError(err)
	}
	a.open(req.SessionId, req.McpServers)
	return sdk.ResumeSessionResponse{}, nil
}

// maxListed is how many of a target's latest threads an editor is offered.
const maxListed = 500

// ListSessions offers the target's threads in whichever folder the editor asks about,
// since the target decides where its tools work.
func (a *agent) ListSessions(ctx context.Context, req sdk.ListSessionsRequest) (sdk.ListSessionsResponse, error) {
	found, err := console.Conversations(ctx, a.Store, a.Path, maxListed)
	if err != nil {
		return sdk.ListSessionsResponse{}, protocolError(err)
	}
	here, _ := os.Getwd() // it only labels the sessions
	list := sdk.ListSessionsResponse{Sessions: []sdk.SessionInfo{}}
	for _, c := range found {
		list.Sessions = append(list.Sessions, sdk.SessionInfo{
			SessionId: sdk.SessionId(c.ID), Cwd: *cmp.Or(req.Cwd, &here),
			Title: new(clip.Line(c.Title, 200)), UpdatedAt: new(c.Updated.Format(time.RFC3339)),
		})
	}
	return list, nil
}

// Cancel notes that the person stopped a prompt. The connection ends that prompt's context.
func (a *agent) Cancel(_ context.Context, req sdk.CancelNotification) error {
	s, err := a.session(req.SessionId)
	if err == nil {
		s.cancelled.Store(true)
	}
	return err
}

// protocolError returns an error in the form that editors show, with its cure.
func protocolError(err error) error {
	const invalidParams, internalError, notFound = -32602, -32603, -32002
	described := synth.AsError(err)
	code := internalError
	switch described.Kind {
	case synth.ErrConfig:
		code = invalidParams
	case synth.ErrNotFound:
		code = notFound
	}
	return sdk.NewRequestError(code, strings.TrimSuffix(described.Message+". "+described.Suggestion, " "), described)
}
