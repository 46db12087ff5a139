// Package program builds a Go main package that calls app.Main, starts it, and talks to it.
package program

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"go/build"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/proc"
	"github.com/synth/synth/internal/text/clip"
)

// Is reports whether a folder holds a main package, even one that does not compile.
func Is(dir string) bool {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return false
	}
	pkg, _ := build.ImportDir(dir, 0) // building it reports any fault
	return pkg.Name == "main" || len(pkg.InvalidGoFiles) > 0
}

// Build compiles a main package to a file, with further variables such as GOOS=linux.
func Build(ctx context.Context, dir, file string, env ...string) error {
	if err := Compile(ctx, dir, file, env...); err != nil {
		return err
	}
	// Any other program would do whatever it does when started.
	binary, err := os.ReadFile(file)
	if err == nil && !bytes.Contains(binary, []byte("/synth/app.Main")) {
		return console.Usage("End its main function with app.Main(app.Config{}, agent).", "the program in %s does not call app.Main", dir)
	}
	return err
}

// Compile is Build for any main package.
func Compile(ctx context.Context, dir, file string, env ...string) error {
	if _, err := exec.LookPath("go"); err != nil {
		return console.Usage("Install it from https://go.dev/dl. An agent file needs none.", "%s is a Go program, and there is no Go toolchain on PATH", dir)
	}
	// Debug data is half of the time that linking takes.
	cmd := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", file, ".")
	var output bytes.Buffer
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &output, &output
	cmd.Env = append(cmd.Environ(), env...)
	if err := proc.Run(ctx, cmd); ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		return console.Usage("Mend that, and try again.", "%s does not compile:\n%s", dir, clip.Head(strings.TrimSpace(output.String()), 8000))
	}
	return nil
}

// cached returns where a package's binary is kept, so that an unchanged one is not
// linked again, and holds it against other builds until unlock.
func cached(ctx context.Context, dir string) (file string, unlock func() error, _ error) {
	cache, err := os.UserCacheDir()
	if err == nil {
		cache = filepath.Join(cache, "synth", "programs", fmt.Sprintf("%.8x", sha256.Sum256([]byte(dir))))
		err = os.MkdirAll(cache, 0o700)
	}
	if err != nil {
		return "", nil, console.Usage("Set HOME or XDG_CACHE_HOME to a folder that can be written.", "there is nowhere to keep the built program: %v", err)
	}
	file = filepath.Join(cache, filepath.Base(dir))
	if runtime.GOOS == "windows" {
		file += ".exe"
	}
	lock := flock.New(file + ".lock")
	_, err = lock.TryLockContext(ctx, 20*time.Millisecond)
	return file, lock.Unlock, err
}
