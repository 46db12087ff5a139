// Package webhook tells an operator's addresses when runs pause or end. Each delivery is
// itself a run, whose retries therefore survive a crash. Requests are signed as the
// Standard Webhooks specification says.
package webhook

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
)

// Name is the entrypoint that deliveries are listed under.
const Name = "synth.webhook"

// ForLabel is the label of a delivery that has the id of the run that it is about.
const ForLabel = "webhook_for"

const (
	requestTimeout = 15 * time.Second
	minKeyBytes    = 24
)

// retries last for about a day.
var retries = synth.RetryPolicy{Tries: 34, Delay: 5 * time.Second, MaxDelay: time.Hour}

// A Sender makes deliveries for the runs of one store, each in its run's tenant.
type Sender struct {
	store journal.Store
	wake  func(ctx context.Context, runID string)
	key   []byte
	// addresses are by digest. An address may hold a secret, so a journal has only its digest.
	addresses map[string]string
	client    *http.Client
}

// New returns a sender. Wake tells a worker of a delivery that has been stored, by its qualified id.
func New(store journal.Store, addresses []string, secret string, wake func(context.Context, string)) (*Sender, error) {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(strings.TrimSpace(secret), "whsec_"))
	if err != nil || len(key) < minKeyBytes {
		return nil, fault.New(synth.ErrConfig, "webhook", "Set SYNTH_WEBHOOK_SECRET, or Config.WebhookSecret, to the output of `openssl rand -base64 32`.",
			"webhooks need a secret of at least %d bytes, in base64", minKeyBytes)
	}
	s := &Sender{store: store, wake: wake, key: key, addresses: map[string]string{}, client: &http.Client{
		Timeout:       requestTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	for i, address := range addresses {
		u, err := url.Parse(address)
		if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			return nil, fault.New(synth.ErrConfig, "webhook", "Write it as https://HOST/PATH.", "the address of webhook %d is not an HTTP URL", i+1)
		}
		s.addresses[fmt.Sprintf("%.8x", sha256.Sum256([]byte(address)))] = address
	}
	return s, nil
}

// A delivery is the input of a run that sends one event to one address.
type delivery struct {
	Address string          `json:"address"`
	Event   json.RawMessage `json:"event"`
}

// Runner returns the runner of deliveries.
func (s *Sender) Runner() synth.Runner {
	return synth.Func(Name, func(ctx context.Context, d delivery) (string, error) {
		return synth.Step(ctx, "post", func(ctx context.Context) (string, error) { return s.post(ctx, d) }, synth.Idempotent, retries)
	})
}

// post makes one try, and returns the status of an answer that accepts it.
func (s *Sender) post(ctx context.Context, d delivery) (string, error) {
	address, known := s.addresses[d.Address]
	if !known { // another worker may know it, as during a deploy
		return "", fault.New(synth.ErrConfig, "webhook", "Give every worker the same webhooks.", "the webhook's address is not among this worker's")
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(d.Event))
	if err != nil {
		return "", withoutAddress(err)
	}
	id, timestamp := synth.Info(ctx).RunID, strconv.FormatInt(time.Now().Unix(), 10)
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Webhook-Id", id)
	req.Header.Set("Webhook-Timestamp", timestamp)
	req.Header.Set("Webhook-Signature", s.signature(id, timestamp, d.Event))
	resp, err := s.client.Do(req)
	if err != nil {
		return "", withoutAddress(err)
	}
	resp.Body.Close()
	if resp.StatusCode >= http.StatusMultipleChoices {
		return "", fault.New(fault.Other, "webhook", "Mend the receiver, and resume the run.", "%s answered with status %d", req.URL.Host, resp.StatusCode)
	}
	return strconv.Itoa(resp.StatusCode), nil
}

func withoutAddress(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	return fault.New(synth.ErrConnection, "webhook", "Check the receiver, and resume the run.", "sending a webhook: %v", err)
}

func (s *Sender) signature(id, timestamp string, body []byte) string {
	return "v1," + base64.StdEncoding.EncodeToString(s.sign(id+"."+timestamp+"."+string(body)))
}

func (s *Sender) sign(text string) []byte {
	mac := hmac.New(sha256.New, s.key)
	mac.Write([]byte(text))
	return mac.Sum(nil)
}
