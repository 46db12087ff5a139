package main

import (
	"context"
	"errors"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
)

const (
	returnsName  = "returns"
	parcelSignal = "parcel"

	day         = 24 * time.Hour
	remindAfter = 3 * day
	giveUpAfter = 14 * day
)

// A returnsDesk is what a return needs of the shop. With the same key, each write is safe to repeat.
type returnsDesk interface {
	buyLabel(ctx context.Context, customer string, order int, key string) (label string, err error)
	voidLabel(ctx context.Context, label string) error
	remind(ctx context.Context, label string) error
	refund(ctx context.Context, customer string, order int, key string) (order, error)
}

// A parcel is what the warehouse reports when a return arrives.
type parcel struct {
	ScannedBy string `json:"scanned_by"`
}

// newReturns returns the workflow that refunds an order once its parcel has come back.
// If it fails or is cancelled, its label is voided and it can never go on to pay.
func newReturns(desk returnsDesk) synth.Runner {
	return flow.UndoOnFailure(synth.Func(returnsName, func(ctx context.Context, a orderArgs) (string, error) {
		label, err := synth.Step(ctx, "label", func(ctx context.Context) (string, error) {
			return desk.buyLabel(ctx, customerOf(ctx), a.Order, synth.Info(ctx).IdempotencyKey)
		}, synth.Idempotent, synth.Undo(desk.voidLabel))
		if err != nil {
			return "", err
		}

		err = awaitParcel(ctx, desk, label)
		if errors.Is(err, synth.ErrTimeout) {
			return "No parcel came in 14 days, so the return is closed.", write(ctx, "void", label, desk.voidLabel)
		}
		if err != nil {
			return "", err
		}

		_, err = synth.Step(ctx, "refund", func(ctx context.Context) (order, error) {
			return desk.refund(ctx, customerOf(ctx), a.Order, synth.Info(ctx).IdempotencyKey)
		}, synth.Idempotent, retries)
		return "Your parcel has arrived, and the order is refunded.", err
	}))
}

// retries outlasts an outage of some hours. The shop's own refusals are final.
var retries = synth.RetryPolicy{Tries: 6, Delay: 10 * time.Minute, If: func(err error) bool {
	return !errors.Is(err, errNoOrder) && !errors.Is(err, errRefunded)
}}

// awaitParcel waits for the parcel, with one reminder.
func awaitParcel(ctx context.Context, desk returnsDesk, label string) error {
	_, err := synth.Await[parcel](ctx, parcelSignal, remindAfter)
	if !errors.Is(err, synth.ErrTimeout) {
		return err
	}
	if err := write(ctx, "remind", label, desk.remind); err != nil {
		return err
	}
	_, err = synth.Await[parcel](ctx, parcelSignal, giveUpAfter-remindAfter)
	return err
}

// write is a step that does something to a label, and has no result.
func write(ctx context.Context, name, label string, do func(context.Context, string) error) error {
	_, err := synth.Step(ctx, name, func(ctx context.Context) (struct{}, error) { return struct{}{}, do(ctx, label) }, synth.Idempotent, retries)
	return err
}
