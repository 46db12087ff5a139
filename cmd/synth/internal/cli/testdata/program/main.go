// A Go target for the tests.
package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/app"
	"github.com/synth/synth/knowledge"
	"github.com/synth/synth/store/sqlite"
	"github.com/synth/synth/synthtest"
)

func main() {
	fmt.Println("starting") // must not end up in the answer
	greeter := &synth.Agent{Name: "greeter", Instructions: "Greet.", Model: synthtest.Script(synthtest.Say("Hello there."))}
	greeter.Model.(*synthtest.Model).About.Name = "own"
	greeter.Toolkits = []synth.Toolkit{(&knowledge.Base{Folder: "docs"}).Toolkit()}
	app.Main(app.Config{Store: sqlite.Open}, greeter,
		synth.Func("hidden", func(ctx context.Context, in string) (string, error) {
			text, _, err := synth.RunAs[string](ctx, greeter, in)
			return text, err
		}),
		synth.Func("asker", func(ctx context.Context, _ string) (string, error) { return synth.Ask[string](ctx, "name", "Who?") }),
		synth.Func("booker", func(ctx context.Context, _ string) (string, error) {
			book := func(context.Context) (string, error) { return "seat.txt", os.WriteFile("seat.txt", nil, 0o600) }
			unbook := func(_ context.Context, path string) error { return os.Remove(path) }
			if _, err := synth.Step(ctx, "book"+os.Getenv("RENAMED"), book, synth.Undo(unbook)); err != nil {
				return "", err
			}
			return synth.Await[string](ctx, "paid", 0)
		}),
		synth.Func("stuck", func(ctx context.Context, how string) (string, error) {
			return synth.Step(ctx, "wait", func(ctx context.Context) (string, error) {
				if synth.Info(ctx).Attempt > 1 && how != "always crash" {
					return "through", nil
				}
				if strings.HasSuffix(how, "crash") {
					os.Exit(7)
				}
				_ = os.WriteFile(how, nil, 0o600)
				select {
				case <-ctx.Done():
				case <-time.After(time.Minute):
				}
				return "", ctx.Err()
			}, synth.Idempotent)
		}),
	)
}
