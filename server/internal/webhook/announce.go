package webhook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// This file turns the stops of runs into deliveries. A store cannot record both at once,
// so a mark is stored before a run is driven, and removed once its deliveries are stored.
// A mark that a crash leaves behind is found by [Sender.Recover].

const (
	markSpace = "synth/webhooks"
	// markLife is how long a mark is kept on a run that nothing happens to.
	markLife = time.Hour
	// recoverAfter leaves a new mark to the process that made it.
	recoverAfter = 20 * time.Second
	markGrain    = 10 * time.Second
)

// A Mark says that a run's stops after one of its records are yet to be announced.
type Mark struct {
	tenant, runID string
	seq           int64
	// made is rounded down to markGrain, so that quick tries at one run share a mark.
	made time.Time
}

// key holds the whole mark, because a store takes much longer to erase a value than an empty key.
func (m Mark) key() string {
	return fmt.Sprintf("%d/%d/%s", m.made.Unix(), m.seq, journal.JoinID(m.tenant, m.runID))
}

func parseMark(key string) (Mark, error) {
	var mark Mark
	parts := strings.SplitN(key, "/", 3)
	mark.tenant, mark.runID = journal.SplitID(parts[len(parts)-1])
	var seconds int64
	_, err := fmt.Sscanf(key, "%d/%d/", &seconds, &mark.seq)
	mark.made = time.Unix(seconds, 0)
	return mark, err
}

// An event is the body of a request. It says where to look, and holds nothing that the run said.
type event struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      eventData `json:"data"`
}

type eventData struct {
	Tenant string            `json:"tenant,omitempty"`
	RunID  string            `json:"run_id"`
	Agent  string            `json:"agent"`
	Status journal.Status    `json:"status"`
	Labels map[string]string `json:"labels,omitempty"`
}

// Mark durably notes that a run is about to be driven or cancelled.
func (s *Sender) Mark(ctx context.Context, tenant string, head journal.Head) (Mark, error) {
	mark := Mark{tenant: tenant, runID: head.ID, seq: head.Seq, made: time.Now().Truncate(markGrain)}
	return mark, s.store.Put(ctx, markSpace, mark.key(), []byte{})
}

// Announce stores the deliveries of the stops that follow a mark, and then removes the mark.
// The mark stays while the run has yet to stop. Announcing a stop twice delivers it once.
func (s *Sender) Announce(ctx context.Context, mark Mark) error {
	store := journal.Tenant(s.store, mark.tenant)
	head, err := store.Head(ctx, mark.runID)
	if errors.Is(err, journal.ErrNotFound) {
		return s.store.Remove(ctx, markSpace, mark.key())
	}
	if err != nil || head.Status == journal.Running {
		return err
	}
	records, err := store.Read(ctx, mark.runID, mark.seq+1, 0)
	if err != nil {
		return err
	}
	finished := time.Since(mark.made) > markLife
	for _, r := range records {
		status := statusIn(r)
		if status.Final() || status == journal.Paused || status == journal.Failed {
			if err := s.enqueue(ctx, mark.tenant, head, r, status); err != nil {
				return err
			}
		}
		// Whoever drives the run after a stop makes a mark of their own.
		finished = finished || status != "" && status != journal.Running && status != journal.Queued
	}
	if !finished {
		return nil
	}
	return s.store.Remove(ctx, markSpace, mark.key())
}

// statusIn returns the status that a record gives its run, if it gives one.
func statusIn(r journal.Record) journal.Status {
	var body record.Status
	if r.Kind != "status" || json.Unmarshal(r.Data, &body) != nil {
		return ""
	}
	return body.Status
}

func (s *Sender) enqueue(ctx context.Context, tenant string, head journal.Head, stop journal.Record, status journal.Status) error {
	store := journal.Tenant(s.store, tenant)
	body := strictjson.Must(event{
		Type: "run." + string(status), Timestamp: stop.Time,
		Data: eventData{Tenant: journal.TenantOf(store), RunID: head.ID, Agent: head.Name, Status: status, Labels: head.Labels},
	})
	for address := range s.addresses {
		// The id is signed so that no caller can take it first.
		id := fmt.Sprintf("webhook-%.12x", s.sign(fmt.Sprintf("%s/%d/%d/%s", journal.JoinID(tenant, head.ID), stop.Seq, stop.Time.UnixMicro(), address)))
		if _, err := store.Head(ctx, id); err == nil {
			continue
		}
		_, err := synth.Enqueue(ctx, s.Runner(), delivery{address, body}, synth.WithStore(store), synth.WithRunID(id),
			synth.WithLabels(map[string]string{ForLabel: head.ID}))
		if err != nil {
			return err
		}
		s.wake(ctx, journal.JoinID(tenant, id))
	}
	return nil
}

// Recover announces the stops of runs whose process died before it could.
func (s *Sender) Recover(ctx context.Context) error {
	var failure error
	for after := ""; ; {
		entries, err := s.store.Scan(ctx, markSpace, after, 1000)
		if err != nil || len(entries) == 0 {
			return errors.Join(err, failure)
		}
		for _, entry := range entries {
			after = entry.Key
			mark, err := parseMark(entry.Key)
			if err == nil && time.Since(mark.made) > recoverAfter {
				err = s.Announce(ctx, mark)
			}
			if err != nil {
				failure = err // one run must not hold up the rest
			}
		}
	}
}
