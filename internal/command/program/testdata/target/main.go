// This program is a Go target for the tests.
package main

import (
	"context"
	"fmt"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/app"
)

func main() {
	app.Main(app.Config{}, synth.Func("napper", nap), synth.Func("writer", writeForEver))
}

func nap(ctx context.Context, _ string) (string, error) {
	return "awake", synth.Sleep(ctx, "nap", 50*time.Second)
}

func writeForEver(ctx context.Context, _ string) (string, error) {
	for i := 0; ; i++ {
		_, err := synth.Step(ctx, fmt.Sprint(i), func(ctx context.Context) (int, error) {
			time.Sleep(50 * time.Millisecond)
			return i, ctx.Err()
		})
		if err != nil {
			return "", err
		}
	}
}
