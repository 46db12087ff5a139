package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/cmd/synth/internal/watch"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/view/display"
	"github.com/synth/synth/server"
)

// liveTargets keeps a server supplied with the latest version of each target that loads.
type liveTargets struct {
	in      *invocation
	server  *server.Server
	base    server.Config
	offers  []string
	targets []*liveTarget
	// found targets were not named, so two may share an agent, as a system and its member do.
	found bool

	stop    context.CancelFunc
	work    sync.WaitGroup
	loading sync.Mutex
	faults  sync.Map // of *liveTarget, to a message
}

type liveTarget struct {
	ref     targetRef
	target  console.Target
	release func()
}

// start loads each target, and then again whenever it is saved.
func (l *liveTargets) start(ctx context.Context) {
	ctx, l.stop = context.WithCancel(ctx)
	for _, t := range l.targets {
		saves, err := watch.New(ctx)
		if err != nil {
			l.in.Say(console.Yellow, "Warning: %s will not be reloaded: %v", shortPath(t.ref.path), err)
		}
		load := func(verb string) {
			defer saves.Follow(time.Now(), func(ctx context.Context) []string { return sourcesOf(ctx, t.ref.path) })
			l.load(ctx, t, verb)
		}
		load("Loaded")
		l.work.Go(func() {
			defer saves.Close()
			for {
				select {
				case <-saves.Changed:
					load("Reloaded")
				case <-ctx.Done():
					return
				}
			}
		})
	}
}

func (l *liveTargets) load(ctx context.Context, t *liveTarget, verb string) {
	l.loading.Lock()
	defer l.loading.Unlock()
	path, began := shortPath(t.ref.path), time.Now()
	err := l.replace(ctx, t)
	if err == nil {
		l.faults.Delete(t)
		l.in.Say(console.Green, "%s %s in %s.", verb, runnersOf(t.target)[0].Describe().Name, display.Took(time.Since(began)))
	} else if ctx.Err() == nil {
		fault, outcome := synth.AsError(err), "It loads when you save it, or .env."
		if t.target != nil {
			outcome = "The last version that worked is still in use."
		}
		l.faults.Store(t, strings.TrimSpace(fmt.Sprintf("%s does not load. %s\n%s\n%s", path, outcome, fault.Message, fault.Suggestion)))
		l.in.Report(err)
		l.in.Say(console.Yellow, "%s", outcome)
	}
}

func (l *liveTargets) replace(ctx context.Context, t *liveTarget) error {
	// A signal stops a build, but drains the server, so a loaded target must outlast ctx.
	life, end := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, end)()
	target, release, err := l.in.reopen(life, l.in.Console, t.ref, l.base.Store)
	if err != nil {
		end()
		return err
	}
	old := *t
	t.target, t.release = target, func() { release(); end() }
	idle, err := l.server.Replace(l.config())
	if err != nil {
		t.release()
		*t = old
	} else if old.target != nil {
		l.work.Go(func() {
			<-idle
			old.release()
		})
	}
	return err
}

func (l *liveTargets) config() server.Config {
	cfg := l.base
	cfg.Origins, cfg.Models = map[string]synth.Origin{}, defaultModels() // .env may have a new key
	for _, name := range l.offers {
		cfg.Models[name] = l.base.Models[name]
	}
	for _, t := range l.targets {
		if t.target == nil {
			continue
		}
		taken := slices.IndexFunc(runnersOf(t.target), func(r synth.Runner) bool { return cfg.Origins[r.Describe().Name].Target != "" })
		if taken < 0 || !l.found {
			addTarget(&cfg, t.ref, t.target)
		} else {
			l.in.Say(console.Dim, "%s is left out: there is already an agent named %s.", shortPath(t.ref.path), runnersOf(t.target)[taken].Describe().Name)
		}
	}
	return cfg
}

func (l *liveTargets) notice() string {
	var faults []string
	for _, t := range l.targets {
		if fault, ok := l.faults.Load(t); ok {
			faults = append(faults, fault.(string))
		}
	}
	return strings.Join(faults, "\n\n")
}

// close lets the server's runs finish before their targets go.
func (l *liveTargets) close() {
	if l.stop != nil {
		l.stop()
	}
	l.server.Close()
	l.work.Wait()
	for _, t := range l.targets {
		if t.target != nil {
			t.release()
		}
	}
}
