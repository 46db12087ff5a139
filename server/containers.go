package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/internal/host"
	"github.com/synth/synth/internal/host/bundle"
	"github.com/synth/synth/internal/host/hosted"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/server/internal/container"
)

// Containers says how deployed bundles are run: each attempt at a run in a container
// of its own. The zero value has the defaults.
type Containers struct {
	// Engine is podman, docker or bwrap, with any flags. By default it is the first that works.
	Engine []string
	// Image is the container's system. By default that is this machine's /usr, read-only.
	Image string
	// Network is "none", or the name of one of the engine's.
	Network string
	// Memory is in bytes: 1 GiB. Timeout bounds one container's life: 1 h.
	Memory  int64
	Timeout time.Duration
	// Concurrency is how many run at once: 16.
	Concurrency int
	// Env lists patterns of the variables that are passed in, beside those of model providers.
	Env []string
	// Synth is the path of the synth command, which a bundle of an agent file needs.
	Synth string
	// Model finds the model of a Go bundle whose manifest names another: provider.Model.
	Model func(name string) llm.Model
}

var providerVariables = []string{
	"ANTHROPIC_*", "OPENAI_*", "AZURE_OPENAI_*", "GEMINI_*", "GOOGLE_API_KEY", "OLLAMA_*", "VLLM_*", "BEDROCK_*", "AWS_BEARER_TOKEN_BEDROCK", "AWS_REGION",
	"DEEPSEEK_*", "GROQ_*", "MISTRAL_*", "OPENROUTER_*", "XAI_*", "BRAVE_API_KEY", "SERPAPI_API_KEY", "TAVILY_API_KEY", "SYNTH_PROVIDERS",
}

func (c *Containers) environ() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "SYNTH_STORE" || name == "SYNTH_STORE_KEY" || name == "SYNTH_API_KEY" || !slices.ContainsFunc(slices.Concat(providerVariables, c.Env), func(pattern string) bool {
			matched, _ := path.Match(pattern, name)
			return matched
		})
	})
}

// A dock bounds the containers of a server, and remembers which engine works.
type dock struct {
	slots   chan struct{}
	waiting atomic.Int64
	mu      sync.Mutex
	engine  container.Engine
}

func (d *dock) enter(ctx context.Context) bool {
	d.waiting.Add(1)
	defer d.waiting.Add(-1)
	select {
	case d.slots <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}

func (s *Server) engine(ctx context.Context, like container.Spec) (_ container.Engine, err error) {
	s.dock.mu.Lock()
	defer s.dock.mu.Unlock()
	if s.dock.engine == nil {
		if s.dock.engine, err = container.Choose(ctx, s.cfg.Containers.Engine, like); err != nil {
			return nil, misconfigured("Install Podman, Docker or bubblewrap on the worker, and resume the run.", "no container can be started: %v", err)
		}
		s.log.Info("bundles run in containers", "engine", s.dock.engine[0])
	}
	return s.dock.engine, nil
}

// contained is the host.Remote for an entrypoint of a bundle.
type contained struct {
	s       *Server
	version *version
	report  *flow.Report
}

func (c *contained) Describe() synth.Spec  { return c.report.Spec }
func (c *contained) Inspect() *flow.Report { return c.report }

func (c *contained) Execute(context.Context, synth.Value) (synth.Value, error) {
	return synth.Value{}, errors.New("a bundle runs only in a container")
}

func (c *contained) Resume(ctx context.Context, store journal.Store, id string, worker synth.Worker, see func(context.Context, synth.Event)) (*synth.Result, error) {
	if !c.s.dock.enter(c.s.taking) {
		return nil, draining()
	}
	defer func() { <-c.s.dock.slots }()
	before, err := synth.Load(ctx, store, id)
	if err != nil {
		return nil, err
	}
	if before.Origin.Target != bundleTarget+c.version.Name+"@"+c.version.Version {
		return c.s.fail(ctx, c, id, misconfigured("", "the run's summary names another bundle than its journal does"))
	}
	defer host.Follow(ctx, c.s.cfg.Tracer, store, id)()
	cause := c.attempt(ctx, before, worker, see)
	// The bundle may have been built before there was a ledger. Whoever has the run by now does this too.
	_ = synth.Reindex(context.WithoutCancel(ctx), store, id)
	res, err := synth.Load(context.WithoutCancel(ctx), store, id)
	switch {
	case errors.Is(cause, synth.ErrConflict) || err != nil:
		return nil, cmp.Or(err, cause)
	case ctx.Err() != nil || c.s.taking.Err() != nil || res.Status.Final() || stopped(res.Status) && len(res.Journal) > len(before.Journal):
		if tracer := c.s.cfg.Tracer; tracer != nil && len(res.Journal) > len(before.Journal) {
			tracer.Export(res)
		}
		return res, cause
	case errors.Is(cause, synth.ErrLimit) || errors.Is(cause, synth.ErrConfig):
		return c.s.fail(ctx, c, id, cause)
	}
	return nil, cmp.Or[error](cause, fault.New(ErrCrash, "container", "", "the container left without ending the run"))
}

// attempt claims the run, and lends that claim to a container with a token that ends with it.
func (c *contained) attempt(ctx context.Context, run *synth.Result, worker synth.Worker, see func(context.Context, synth.Event)) error {
	scope, err := hosted.ClaimRun(ctx, c.s.Store(ctx), run.RunID, run.ThreadID, "bundle/"+c.version.Name+"/")
	if err != nil {
		return synth.AsError(err)
	}
	defer scope.Close()
	dir, err := os.MkdirTemp("", "synth-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // it is a temporary folder
	host := &hosted.Host{
		Store: scope, Brief: hosted.Brief{RunID: run.RunID, Worker: &hosted.Worker{RetryFor: worker.RetryFor}},
		Draining: worker.Draining, See: func(ev synth.Event) { see(ctx, ev) },
	}
	spec, err := c.prepare(ctx, dir, host)
	if err != nil {
		return err
	}
	if closer, ok := host.Model.(io.Closer); ok {
		defer closer.Close()
	}
	engine, err := c.s.engine(ctx, spec)
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "unix", filepath.Join(dir, "host.sock"))
	if err != nil {
		return err
	}
	var output tail
	spec.Output, spec.Env = &output, append(spec.Env, hosted.AddressVar+"=/host.sock", hosted.TokenVar+"="+host.Start(listener))
	spec.Mounts = append(spec.Mounts, container.Mount{From: listener.Addr().String(), To: "/host.sock", Writable: true})
	defer host.Close()
	limit := cmp.Or(c.s.cfg.Containers.Timeout, time.Hour)
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	switch err := engine.Run(limited, spec); {
	case err == nil || ctx.Err() != nil:
		return ctx.Err()
	case limited.Err() != nil:
		return fault.New(synth.ErrLimit, "container", "Resume the run, or raise --container-timeout.",
			"the container ran for more than %v", limit)
	default:
		return fault.New(ErrCrash, "container", fmt.Sprintf("Mend the cause and resume the run. A container that needs more than %d MiB is killed.", spec.Memory>>20),
			"the container ended (%v): %s", err, output.without(spec.Env))
	}
}

// prepare unpacks a copy of the bundle that the run may write to.
func (c *contained) prepare(ctx context.Context, dir string, host *hosted.Host) (container.Spec, error) {
	cfg, m, files := c.s.cfg.Containers, &c.version.manifest, filepath.Join(dir, "bundle")
	spec := container.Spec{
		Image: cfg.Image, Network: cfg.Network, Memory: cmp.Or(cfg.Memory, 1<<30), Env: cfg.environ(), Dir: "/bundle",
		Mounts: []container.Mount{{From: files, To: "/bundle", Writable: true}}, Command: []string{"/bundle/" + bundle.ProgramName, hosted.Command},
	}
	switch isProgram := m.Target == bundle.ProgramName; {
	case !isProgram && cfg.Synth == "":
		return spec, misconfigured("Set server.Containers.Synth.", "the worker has no synth command to run an agent file with")
	case !isProgram:
		spec.Mounts, spec.Command[0] = append(spec.Mounts, container.Mount{From: cfg.Synth, To: "/synth"}), "/synth"
	case m.Arch != runtime.GOARCH:
		return spec, misconfigured("Package it with --arch "+runtime.GOARCH+".", "the bundle was built for %.20q", m.Arch)
	case m.EditedModel() != "" && cfg.Model == nil:
		return spec, misconfigured("Set server.Containers.Model.", "the worker cannot find the model that the manifest names")
	case m.EditedModel() != "":
		host.Model = cfg.Model(m.EditedModel())
	}
	data, err := c.s.content(ctx, c.version)
	if err = cmp.Or(err, os.Mkdir(files, 0o755)); err != nil {
		return spec, err
	}
	return spec, bundle.Unpack(data, files)
}

// A tail keeps the end of what a container prints.
type tail struct{ text []byte }

func (t *tail) Write(p []byte) (int, error) {
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-64<<10):]
	return len(p), nil
}

// without returns the text less the values of variables, since it goes in a journal.
func (t *tail) without(env []string) string {
	text := string(t.text)
	for _, entry := range env {
		if name, value, _ := strings.Cut(entry, "="); len(value) >= 8 {
			text = strings.ReplaceAll(text, value, "$"+name)
		}
	}
	return clip.Middle(strings.TrimSpace(text), 2000, nil)
}
