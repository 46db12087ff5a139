package app

import (
	"context"
	"encoding/json"
	"log/slog"
	"math"
	"net/http"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/host"
	"github.com/synth/synth/internal/host/bases"
	"github.com/synth/synth/internal/host/bundle"
	"github.com/synth/synth/internal/host/hosted"
	"github.com/synth/synth/internal/host/variant"
	"github.com/synth/synth/internal/protocol/sse"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/server"
)

// hostedCommand is how synth starts the program.
func (p *program) hostedCommand() *cobra.Command {
	return &cobra.Command{Use: hosted.Command, Hidden: true, RunE: func(cmd *cobra.Command, _ []string) error {
		if len(p.runners) == 0 {
			return console.Usage("Pass it an agent.", "app.Main has nothing to run")
		}
		ctx, guest, err := hosted.Join(cmd.Context(), p.In)
		if err != nil {
			return err
		}
		if guest.Brief.RunID == "" {
			return p.serveHost(ctx, guest)
		}
		m, err := bundle.Unpacked(".")
		if err != nil {
			return err
		}
		m.Apply(p.runners[0])
		return guest.Drive(ctx, flow.Entrypoints(p.runners...), p.Options...)
	}}
}

func (p *program) serveHost(ctx context.Context, guest *hosted.Guest) error {
	store := guest.Store()
	srv, err := server.New(server.Config{
		Store: store, Runners: p.runners, APIKey: guest.Token, Workers: -1, NoSchedules: true, Logger: slog.New(slog.DiscardHandler),
		Limits: server.Limits{MaxBody: 1 << 30, MaxRate: math.MaxInt32 / 2}, // the host has limits of its own
	})
	if err != nil {
		return err
	}
	origin := synth.WithOrigin(synth.Origin{Caller: console.Person(), Target: guest.Brief.Target, Overrides: guest.Brief.Overrides})
	choices := variant.Choices{Model: func(name string) llm.Model { return guest.Model(ctx, name) }}
	runs := &attached{stopping: ctx, target: &host.Host{
		Runners: flow.Entrypoints(p.runners...), Store: store, Choices: choices, Options: append(append([]synth.Option{origin}, p.Options...), guest.Options()...),
	}}
	srv.Handle(hosted.AttachedPath, server.Run, runs)
	srv.Handle(bases.Path, server.Run, bases.Handler(runs.target.Runners, store))
	srv.Handle(host.UndoPreviewPath, server.Read, http.HandlerFunc(runs.target.ServeUndoPreview))
	srv.Handle(hosted.ConfigPath, server.Read, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(bundle.ConfigOf(p.runners[0])) // the host has gone
	}))
	listener, err := srv.Listen(ctx, "127.0.0.1:0")
	if err == nil {
		err = guest.Ready(ctx, "http://"+listener.Addr().String())
	}
	if err != nil {
		return err
	}
	return srv.Serve(ctx, listener)
}

// attached serves hosted.AttachedPath.
type attached struct {
	target   *host.Host
	stopping context.Context
	controls sync.Map // of runs under way, by path
}

// runControls stop an attached run.
type runControls struct{ interrupt, drain context.CancelFunc }

func (a *attached) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodPost {
		a.run(w, r)
		return
	}
	controls, ok := a.controls.Load(r.URL.Path)
	switch {
	case ok && r.Method == http.MethodDelete:
		controls.(runControls).interrupt()
	case ok && r.Method == http.MethodPut:
		controls.(runControls).drain()
	}
}

func (a *attached) run(w http.ResponseWriter, r *http.Request) {
	var req hosted.Attachment
	if err := json.NewDecoder(r.Body).Decode(&req); err != nil {
		server.WriteError(w, err)
		return
	}
	ctx, interrupt := context.WithCancel(r.Context())
	defer interrupt()
	defer context.AfterFunc(a.stopping, interrupt)()
	taking, drain := context.WithCancel(context.Background())
	defer drain()
	a.controls.Store(r.URL.Path, runControls{interrupt, drain})
	defer a.controls.Delete(r.URL.Path)
	target := *a.target
	if tenant, runID := journal.SplitID(req.RunID); tenant != "" {
		req.RunID, target.Store = runID, journal.Tenant(target.Store, tenant)
		target.Options = append(slices.Clip(target.Options), synth.WithStore(target.Store))
	}
	if req.Worker != nil {
		worker := synth.Worker{Draining: taking.Done(), RetryFor: req.Worker.RetryFor}
		var options []synth.Option
		ctx, options = host.AsWorker(ctx, target.Store, worker)
		target.Options = slices.Concat(target.Options, options)
	}
	stream := sse.NewWriter(w)
	if stream.Flush() != nil {
		return
	}
	for ev, err := range target.Stream(ctx, req.Request) {
		if stream.Add(0, hosted.Line{Event: ev, Last: ev.Result != nil || err != nil, Error: synth.AsError(err)}); stream.Flush() != nil {
			return
		}
	}
}
