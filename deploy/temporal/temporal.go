// Package temporal spreads a server's runs over machines with Temporal.
//
//	driver, err := temporal.Dial(ctx, "temporal:7233")
//	defer driver.Close()
//	srv, err := server.New(server.Config{Store: db, Runners: runners, Driver: driver})
//
// Temporal gives each run to a worker, hands it to another if that worker dies, and wakes it when
// a wait ends. The journal stays in the store, which every machine must be able to reach. Only
// tenants' names, run ids, statuses and wake times pass through Temporal.
package temporal

import (
	"cmp"
	"context"
	"crypto/tls"
	"log/slog"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/server"
)

type driver struct {
	client client.Client
	queue  string
}

// New returns a driver that uses an existing Temporal client. Closing the driver leaves the client
// open. Every worker on taskQueue must have the same store and runners.
func New(c client.Client, taskQueue string) server.Driver { return &driver{c, taskQueue} }

// Dial connects to Temporal, and returns a driver for [server.Config.Driver]. Close the driver
// after closing the server.
//
// The address has the form HOST:PORT[/NAMESPACE][?queue=NAME&tls=true]. The namespace defaults to
// "default", and the task queue to "synth". If TEMPORAL_API_KEY is set, the connection uses TLS
// and sends that key.
func Dial(ctx context.Context, address string) (server.Driver, error) {
	u, err := url.Parse("temporal://" + strings.TrimPrefix(address, "temporal://"))
	if err != nil || u.Port() == "" {
		return nil, fault.New(synth.ErrConfig, "temporal", "Write it as HOST:PORT[/NAMESPACE][?queue=NAME&tls=true].",
			"temporal: invalid address: want HOST:PORT")
	}
	options := client.Options{
		HostPort: u.Host, Namespace: strings.Trim(u.Path, "/"),
		Logger: log.NewStructuredLogger(slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))),
	}
	if key := os.Getenv("TEMPORAL_API_KEY"); key != "" || u.Query().Get("tls") == "true" {
		options.ConnectionOptions.TLS = new(tls.Config)
		if key != "" {
			options.Credentials = client.NewAPIKeyStaticCredentials(key)
		}
	}
	c, err := client.DialContext(ctx, options)
	if err != nil {
		return nil, fault.New(synth.ErrConnection, "temporal", "Check the address, and that it is running.",
			"reaching Temporal at %s: %v", u.Host, err)
	}
	return &dialled{driver{c, cmp.Or(u.Query().Get("queue"), "synth")}}, nil
}

// Close leaves the caller's client open.
func (d *driver) Close() error { return nil }

type dialled struct{ driver }

func (d *dialled) Close() error {
	d.client.Close()
	return nil
}

// Wake signals the run's workflow, and starts it if there is none.
func (d *driver) Wake(ctx context.Context, runID string) error {
	id := d.queue + "/" + runID
	_, err := d.client.SignalWithStartWorkflow(ctx, id, wakeSignal, nil, client.StartWorkflowOptions{
		ID: id, TaskQueue: d.queue, WorkflowTaskTimeout: decisionTimeout,
	}, workflowName, runID)
	return err
}

func (d *driver) Work(ctx context.Context, limit int, drive server.DriveFunc) error {
	failed := make(chan error, 1)
	w := worker.New(d.client, d.queue, worker.Options{
		MaxConcurrentActivityExecutionSize: limit,
		MaxHeartbeatThrottleInterval:       heartbeat,
		// A dead worker's sticky queue would delay the takeover of its runs.
		StickyScheduleToStartTimeout: time.Second,
		DeadlockDetectionTimeout:     time.Minute, // a frozen worker is not deadlocked
		WorkerStopTimeout:            time.Hour,   // the server interrupts runs when its own patience ends
		OnFatalError:                 func(err error) { failed <- err },
	})
	var driving sync.WaitGroup
	w.RegisterWorkflowWithOptions(runWorkflow, workflow.RegisterOptions{Name: workflowName})
	w.RegisterActivityWithOptions(func(ctx context.Context, runID string) (outcome, error) {
		driving.Add(1)
		defer driving.Done()
		return driveActivity(ctx, runID, drive)
	}, activity.RegisterOptions{Name: activityName})
	if err := w.Start(); err != nil {
		return err
	}
	defer driving.Wait()
	select {
	case <-ctx.Done():
		w.Stop()
		return nil
	case err := <-failed:
		return err
	}
}
