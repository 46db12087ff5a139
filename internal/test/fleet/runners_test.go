package fleet

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

// This file holds the code that the fleet runs. It checks the promises that concern the moment of an effect.

const (
	restTime  = 1500 * time.Millisecond // too long to pass in the process
	tickEvery = 4 * time.Second
)

// An effect is one execution of a write.
type effect struct {
	tenant, run, step string
	at                time.Time
}

// act is the body of every write.
func (n *node) act(ctx context.Context, tenant string) error {
	s, info := n.sim, synth.Info(ctx)
	if n.isDead() {
		return errDead
	}
	if info.Tenant != tenant {
		s.broken("tenants are apart", "%s of tenant %q runs for %q", info.Step, tenant, info.Tenant)
	}
	tree, err := engine.Load(context.WithoutCancel(ctx), journal.Tenant(s.store, tenant), info.RunID)
	if err != nil || tree.Step(info.Step) == nil || tree.Step(info.Step).Attempts < info.Attempt {
		s.broken("a write's start is stored first", "%s/%s %s: %v", tenant, info.RunID, info.Step, err)
	}
	pause := time.Duration(1+s.roll(tenant, info.RunID, info.Step)%150) * time.Millisecond
	if err := n.work(pause); err != nil {
		return err
	}
	s.mu.Lock()
	s.effects = append(s.effects, effect{tenant, info.RunID, info.Step, time.Now()})
	s.mu.Unlock()
	s.tell("%s does %s/%s %s", n.name, tenant, info.RunID, info.Step)
	return n.work(pause)
}

type order struct {
	Tenant  string `json:"tenant"`
	NoStock bool   `json:"no_stock"`
}

var errNoStock = errors.New("there is no stock")

func (n *node) runners() []synth.Runner {
	orders := synth.Func("order", n.order)
	orders.UndoOnFailure = true
	digest := synth.Func("digest", func(ctx context.Context, _ string) (bool, error) {
		return synth.Step(ctx, "send", func(ctx context.Context) (bool, error) { return true, n.act(ctx, "") })
	})
	digest.Schedules = []synth.Schedule{{Name: "digest", Every: tickEvery, Input: "go", Overlap: true}}
	return []synth.Runner{orders, digest, n.chat()}
}

// order reserves and charges at once, takes two signals, sleeps, and ships once a person agrees.
func (n *node) order(ctx context.Context, o order) (string, error) {
	write := func(name string) error {
		undo := synth.Undo(func(ctx context.Context, _ bool) error { return n.act(ctx, o.Tenant) })
		_, err := synth.Step(ctx, name, func(ctx context.Context) (bool, error) { return true, n.act(ctx, o.Tenant) }, undo)
		return err
	}
	var both sync.WaitGroup
	var reserved, charged error
	both.Go(func() { reserved = write("reserve") })
	both.Go(func() { charged = write("charge") })
	both.Wait()
	if err := errors.Join(reserved, charged); err != nil {
		return "", err
	}
	var scans []string
	for range 2 {
		scan, err := synth.Await[string](ctx, "scan", 0)
		if err != nil {
			return "", err
		}
		scans = append(scans, scan)
	}
	if err := synth.Sleep(ctx, "rest", restTime); err != nil {
		return "", err
	}
	if err := write("pack"); err != nil {
		return "", err
	}
	if o.NoStock {
		return "", errNoStock
	}
	ship, err := synth.Ask[bool](ctx, "confirm", "Ship it?")
	if err == nil && ship {
		err = write("ship")
	}
	return o.Tenant + " " + strings.Join(scans, " "), err
}

// chat is an agent whose messages begin with their tenant.
func (n *node) chat() *synth.Agent {
	s := n.sim
	type call struct {
		Tenant string `json:"tenant"`
		N      int    `json:"n"`
	}
	tool := func(name string) synth.Tool {
		return synth.NewTool(name, "Acts.", func(ctx context.Context, c call) (string, error) { return "done", n.act(ctx, c.Tenant) })
	}
	refund := tool("refund")
	refund.Rule = func(context.Context, synth.ToolCall) synth.Ruling { return synth.Ruling{Ask: true} }
	model := synthtest.Func(func(ctx context.Context, req *llm.Request) synthtest.Reply {
		info := synth.Info(ctx)
		s.checkRequest(info.Tenant, req)
		luck := s.roll(info.Tenant, info.RunID, info.Step)
		if n.work(time.Duration(1+luck%200)*time.Millisecond) != nil {
			return synthtest.Fail(llm.ErrConnection)
		}
		switch args := (call{info.Tenant, len(req.Messages)}); {
		case luck < 80:
			return synthtest.Fail(llm.ErrOverloaded)
		case luck < 300:
			return synthtest.Call("refund", args).And("note", args)
		case luck < 450:
			return synthtest.Call("note", args)
		}
		return synthtest.Say(fmt.Sprint("ok ", len(req.Messages)))
	})
	return &synth.Agent{Name: "chat", Model: model, Tools: []synth.Tool{refund, tool("note")}, Limits: synth.Limits{MaxRetries: -1}}
}
