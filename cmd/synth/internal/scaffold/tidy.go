package scaffold

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// tidyTime bounds the downloads that tidying may need.
const tidyTime = 2 * time.Minute

func goIn(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	var complaints strings.Builder
	cmd.Dir, cmd.Stderr = dir, &complaints
	out, err := cmd.Output()
	if err != nil {
		lines := strings.Split(strings.TrimSpace(complaints.String()), "\n")
		return "", fmt.Errorf("go %s: %s", strings.Join(args, " "), cmp.Or(strings.TrimSpace(lines[len(lines)-1]), err.Error()))
	}
	return strings.TrimSpace(string(out)), nil
}

// Tidy runs `go mod tidy` on the module in dir. If that fails, the module is as it was.
func Tidy(ctx context.Context, dir string) error {
	ctx, cancel := context.WithTimeout(ctx, tidyTime)
	defer cancel()
	_, err := goIn(ctx, dir, "mod", "tidy")
	return err
}

// AddRequirements tidies the module of the package in dir, if that imports something that the
// module lacks. It lends Synth's own checksums, so that it works offline where Synth was built.
func AddRequirements(ctx context.Context, dir string) error {
	if _, err := goIn(ctx, dir, "list", "-deps", "."); err == nil {
		return nil
	}
	source, sourceErr := goIn(ctx, dir, "list", "-m", "-f", "{{.Dir}}", module)
	modPath, modErr := goIn(ctx, dir, "env", "GOMOD")
	sumPath := filepath.Join(filepath.Dir(modPath), "go.sum")
	theirs, theirErr := os.ReadFile(filepath.Join(source, "go.sum"))
	own, ownErr := os.ReadFile(sumPath)
	if err := cmp.Or(sourceErr, modErr, theirErr, ownErr); err != nil {
		return err
	}
	if err := os.WriteFile(sumPath, slices.Concat(own, []byte("\n"), theirs), 0o644); err != nil {
		return err
	}
	err := Tidy(ctx, dir)
	if err != nil {
		return cmp.Or(os.WriteFile(sumPath, own, 0o644), err)
	}
	return nil
}
