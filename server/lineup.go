package server

import (
	"cmp"
	"reflect"
	"sync"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/internal/host"
	"github.com/synth/synth/internal/host/quota"
	"github.com/synth/synth/internal/host/schedule"
	"github.com/synth/synth/llm"
)

// A lineup is the part of a server that can be replaced while it runs.
type lineup struct {
	entries    []*entry
	options    []synth.Option
	models     map[string]llm.Model
	frameworks map[string]func(*synth.Agent)
	since      time.Time

	runs sync.WaitGroup
	// earlier is closed when no lineup before this one has a run. The first has none.
	earlier <-chan struct{}
}

func newLineup(cfg Config) (*lineup, error) {
	l := &lineup{options: cfg.Options, models: cfg.Models, frameworks: cfg.Frameworks, since: time.Now().UTC()}
	for _, top := range cfg.Runners {
		for _, r := range flow.Entrypoints(top) {
			e := &entry{runner: r, origin: cfg.Origins[top.Describe().Name]}
			if remote, ok := r.(host.Remote); ok {
				e.report = remote.Inspect()
			} else {
				e.report = flow.Inspect(r)
			}
			if err := cmp.Or(schedule.Check(r), quota.Check(e.report.Quotas)); err != nil {
				return nil, err
			}
			if other := l.named(e.report.Name); other != nil {
				if reflect.ValueOf(r).Comparable() && other.runner == r {
					continue // a system's entrypoint that is also listed by itself
				}
				return nil, misconfigured("Give one of them another name.", "two entrypoints are named %q", e.report.Name)
			}
			l.entries = append(l.entries, e)
		}
	}
	return l, nil
}

func (l *lineup) named(name string) *entry {
	for _, e := range l.entries {
		if e.report.Name == name {
			return e
		}
	}
	return nil
}

func (s *Server) serving() *lineup {
	s.replacing.RLock()
	defer s.replacing.RUnlock()
	return s.lineup
}

// hold is serving for a run, which ends the hold with runs.Done.
func (s *Server) hold() *lineup {
	s.replacing.RLock()
	defer s.replacing.RUnlock()
	s.lineup.runs.Add(1)
	return s.lineup
}

// Replace takes the Runners, Origins, Options, Models and Frameworks of cfg in place of
// the server's, and ignores the rest. Runs under way go on with what they had. When the
// last of them has ended or paused, idle is closed, and what was replaced can be too.
// After an error nothing has changed.
func (s *Server) Replace(cfg Config) (idle <-chan struct{}, err error) {
	next, err := newLineup(cfg)
	if err != nil {
		return nil, err
	}
	done := make(chan struct{})
	s.replacing.Lock()
	defer s.replacing.Unlock()
	old := s.lineup
	s.lineup, next.earlier = next, done
	go func() {
		defer close(done)
		if old.runs.Wait(); old.earlier != nil {
			<-old.earlier
		}
	}()
	return done, nil
}
