package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/guard"
	"github.com/synth/synth/llm"
)

const (
	agentName     = "refunds"
	customerLabel = "customer"
	// Staff decide on a refund of more than this.
	automaticCents = 5000
)

type orderArgs struct {
	Order int `json:"order" jsonschema:"the order's number"`
}

// customerOf reads the label that the sign-in gave the run, which neither the customer nor the model can change.
func customerOf(ctx context.Context) string { return synth.Info(ctx).Labels[customerLabel] }

func newAgent(model llm.Model, shop orders) *synth.Agent {
	lookUp := synth.NewTool("look_up", "Look up one of the customer's orders.", func(ctx context.Context, a orderArgs) (order, error) {
		return forModel(shop.get(ctx, customerOf(ctx), a.Order))
	}, synth.Read)
	// With the key it is safe to repeat, so a crash in mid-call needs nobody's attention.
	refund := synth.NewTool("refund", "Refund the whole of an order.", func(ctx context.Context, a orderArgs) (order, error) {
		return forModel(shop.refund(ctx, customerOf(ctx), a.Order, synth.Info(ctx).IdempotencyKey))
	}, synth.Idempotent)

	return &synth.Agent{
		Name:  agentName,
		Model: model,
		Instructions: "You handle a shop's refunds. Look the order up, and refund it if it was damaged, wrong or lost. " +
			"Then tell the customer, in two sentences, what was done.",
		Tools:  []synth.Tool{lookUp, refund},
		Guards: []synth.Guard{guard.RedactPII(synth.OnInput, guard.Card), guard.MaxTokens(50_000)},
		Permissions: func(ctx context.Context, call synth.ToolCall) synth.Ruling {
			if call.Name != refund.Name {
				return synth.Ruling{}
			}
			return ruleOnRefund(ctx, shop, call.Args)
		},
	}
}

// forModel lets the model read the shop's refusals. A fault of the database fails the run instead.
func forModel(o order, err error) (order, error) {
	if err != nil && !errors.Is(err, errNoOrder) && !errors.Is(err, errRefunded) {
		err = synth.Fatal(err)
	}
	return o, err
}

// ruleOnRefund takes the amount from the shop's records, never from the model.
func ruleOnRefund(ctx context.Context, shop orders, args json.RawMessage) synth.Ruling {
	var a orderArgs
	if err := json.Unmarshal(args, &a); err != nil {
		return synth.Ruling{Deny: true, Reason: err.Error()}
	}
	ask := synth.Ruling{Ask: true, Deadline: 72 * time.Hour}
	switch o, err := shop.get(ctx, customerOf(ctx), a.Order); {
	case errors.Is(err, errNoOrder):
		return synth.Ruling{Deny: true, Reason: err.Error()}
	case err != nil:
		ask.Reason = fmt.Sprintf("Refund order %d? Its amount could not be read.", a.Order)
	case o.Cents > automaticCents && !o.Refunded:
		ask.Reason = fmt.Sprintf("Refund $%.2f for the %s of order %d?", float64(o.Cents)/100, o.Item, o.ID)
	default:
		return synth.Ruling{}
	}
	return ask
}
