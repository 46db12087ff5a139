package verify

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/synth/synth/llm"
)

type job struct {
	c Case
	// self is the model that [Self] stands for.
	self llm.Model
	// bill, if set, takes the model calls to the run's cost.
	bill *bill
	// attach, if set, keeps the verdict with its run.
	attach func(*Verdict)
	// debt is the key under which a store lists the answer as unverified, if one does.
	debt string
}

// A queue has a worker only while it has jobs, so an idle verifier holds no goroutine.
type queue struct {
	mu   sync.Mutex
	jobs []job
	// bills holds those whose runs were still going when they were posted.
	bills   []*bill
	dropped int
	// closing is set when Close begins, and closed once it has waited for recoveries.
	closing, closed bool
	// hurry ends the worker's wait, and idle is closed when it stops. Both are nil without a worker.
	hurry, idle chan struct{}
	// debts holds those of the jobs that are queued or being verified.
	debts map[string]bool
	// recoveredAt is when the answers that were left by each agent were last looked for.
	recoveredAt map[string]time.Time
	recovering  sync.WaitGroup
}

func (v *Verifier) enqueue(j job) {
	q := &v.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.debts[j.debt] {
		return
	}
	if q.closed || len(q.jobs) >= v.maxQueue() {
		if q.dropped++; q.dropped%1000 == 1 {
			v.logger().Warn("answers are going unverified: the queue is full or closed", "dropped", q.dropped)
		}
		return
	}
	if q.debts == nil {
		q.debts = map[string]bool{}
	}
	if j.debt != "" {
		q.debts[j.debt] = true
	}
	q.jobs = append(q.jobs, j)
	if q.idle == nil {
		q.hurry, q.idle = make(chan struct{}, 1), make(chan struct{})
		go v.work()
	}
	if len(q.jobs) >= v.batchSize() {
		q.wake()
	}
}

func (v *Verifier) maxQueue() int { return cmp.Or(v.MaxQueue, 10_000) }

func (v *Verifier) batchSize() int { return cmp.Or(v.BatchSize, 50) }

// keep holds a bill for the next batch, unless there will be none.
func (q *queue) keep(b *bill) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.closed {
		q.bills = append(q.bills, b)
	}
	return !q.closed
}

func (q *queue) wake() {
	select {
	case q.hurry <- struct{}{}:
	default:
	}
}

func (v *Verifier) work() {
	for {
		batch, bills := v.queue.next(v.batchSize(), cmp.Or(v.BatchInterval, time.Second))
		if len(batch)+len(bills) == 0 {
			return
		}
		if len(batch) > 0 {
			v.verifyBatch(batch)
		}
		for _, b := range bills {
			v.settleBill(b)
		}
	}
}

// next waits for a batch to fill or fall due. It returns nothing, and retires the worker, if there is no work.
func (q *queue) next(batchSize int, interval time.Duration) ([]job, []*bill) {
	due := time.After(interval)
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.jobs)+len(q.bills) == 0 {
		close(q.idle)
		q.jobs, q.hurry, q.idle = nil, nil, nil
		return nil, nil
	}
	for waiting, hurry := true, q.hurry; waiting && !q.closed && len(q.jobs) < batchSize; {
		q.mu.Unlock()
		select {
		case <-hurry:
		case <-due:
			waiting = false
		}
		q.mu.Lock()
	}
	n := min(len(q.jobs), batchSize)
	batch, bills := q.jobs[:n:n], q.bills
	q.jobs, q.bills = q.jobs[n:], nil
	return batch, bills
}

func (v *Verifier) verifyBatch(batch []job) {
	defer clear(batch)
	var remote []*Verdict
	if v.Backend != nil {
		cases := make([]Case, len(batch))
		for i, j := range batch {
			cases[i] = j.c
		}
		ctx, cancel := context.WithTimeout(context.Background(), v.timeout())
		defer cancel()
		remote = v.scoreRemotely(ctx, cases)
	}
	// A few at a time, so that neither a judge's provider nor the timeout is swamped.
	slots := make(chan struct{}, 8)
	var reporting sync.Mutex
	var wg sync.WaitGroup
	for i, j := range batch {
		slots <- struct{}{}
		wg.Go(func() {
			defer func() { <-slots }()
			var verdict *Verdict
			if remote != nil {
				verdict = remote[i]
			} else {
				ctx := context.WithValue(context.Background(), selfKey{}, j.self)
				verdict = v.Verify(context.WithValue(ctx, billKey{}, j.bill), j.c)
			}
			verdict.afterDelivery()
			if j.bill != nil {
				v.settleBill(j.bill)
			}
			if j.attach != nil {
				j.attach(verdict)
			}
			reporting.Lock()
			defer reporting.Unlock()
			v.report(context.Background(), j.c, verdict)
		})
	}
	wg.Wait()
}

// Dropped counts the answers that were turned away because the queue was full or closed.
// Those of stored runs are verified later: see [Verifier.Recover].
func (v *Verifier) Dropped() int {
	v.queue.mu.Lock()
	defer v.queue.mu.Unlock()
	return v.queue.dropped
}

// Close verifies whatever is still queued, and returns when that is done. Close the
// verifier before the store that its verdicts go to.
func (v *Verifier) Close() error {
	q := &v.queue
	q.mu.Lock()
	q.closing = true
	q.mu.Unlock()
	q.recovering.Wait()

	q.mu.Lock()
	q.closed = true
	q.wake()
	idle := q.idle
	q.mu.Unlock()
	if idle != nil {
		<-idle
	}
	return nil
}
