package httpauth

import (
	"context"
	"errors"
	"net"
	"net/http"
	"sync/atomic"
)

// A Delivery is what became of the HTTP requests behind one message. An SDK's errors
// do not tell: one refusal may fail every call in flight.
type Delivery struct{ posts, status atomic.Int32 }

type deliveryKey struct{}

// Track returns a context whose requests through a [Peer] fill in a delivery.
func Track(ctx context.Context) (context.Context, *Delivery) {
	d := &Delivery{}
	return context.WithValue(ctx, deliveryKey{}, d), d
}

// MayHaveArrived reports whether the server may have acted on the message.
func (d *Delivery) MayHaveArrived() bool { return d.posts.Load() > 0 }

// Status returns the latest HTTP status, or 0.
func (d *Delivery) Status() int { return int(d.status.Load()) }

// Denied reports whether a status refuses the caller's credentials.
func Denied(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusForbidden
}

func deliver(next http.RoundTripper, req *http.Request) (*http.Response, error) {
	d, ok := req.Context().Value(deliveryKey{}).(*Delivery)
	if !ok || req.Method == http.MethodDelete {
		return next.RoundTrip(req)
	}
	post := req.Method == http.MethodPost
	if post {
		d.posts.Add(1)
	}
	resp, err := next.RoundTrip(req)
	if err == nil {
		d.status.Store(int32(resp.StatusCode))
	}
	dial, _ := errors.AsType[*net.OpError](err)
	if post && (dial != nil && dial.Op == "dial" || err == nil && resp.StatusCode/100 == 4) {
		d.posts.Add(-1)
	}
	return resp, err
}
