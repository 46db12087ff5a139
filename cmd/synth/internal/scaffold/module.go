package scaffold

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"

	"golang.org/x/mod/modfile"

	"github.com/synth/synth/internal/command/console"
)

// An origin is the source of Synth that a project builds with: a version, or else a clone.
type origin struct{ Dir, Version, Sum, GoModSum, Error string }

// findOrigin returns the clone or git URL that is named, or else what this binary was built from.
// The module is not published, so no project could find it by its path alone.
func findOrigin(ctx context.Context, clone string) (origin, error) {
	clone = cmp.Or(clone, os.Getenv("SYNTH_SOURCE"))
	if gitURL.MatchString(clone) {
		dir, err := fetchSource(ctx, clone)
		return origin{Dir: dir}, err
	}
	if clone != "" {
		dir, err := filepath.Abs(clone)
		return origin{Dir: dir}, err
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Path == module && info.Main.Sum != "" {
		return download(ctx, info.Main.Version)
	}
	_, file, _, _ := runtime.Caller(0)
	return origin{Dir: filepath.Join(file, "..", "..", "..", "..", "..")}, nil
}

// download finds a version in the module cache, where `go install` left it.
func download(ctx context.Context, version string) (o origin, _ error) {
	cmd := exec.CommandContext(ctx, "go", "mod", "download", "-json", module+"@"+version)
	cmd.Dir, cmd.Env = os.TempDir(), append(os.Environ(), "GONOSUMDB="+module, "GONOPROXY="+module, "GOWORK=off")
	out, err := cmd.Output()
	_ = json.Unmarshal(out, &o)
	if err != nil { // its output says more than its status
		return o, console.Usage(sourceCure, "Synth %s cannot be fetched: %s", version, cmp.Or(o.Error, err.Error()))
	}
	return o, nil
}

const sourceCure = "Name a clone or a git URL of Synth with --synth-source or SYNTH_SOURCE. An agent file (--format yaml) needs none."

// moduleFiles returns a go.mod and a go.sum with all that Synth's own have, so that
// the project builds at once, and offline where Synth was built.
func moduleFiles(ctx context.Context, name, clone string) (mod, sum []byte, _ error) {
	from, err := findOrigin(ctx, clone)
	if err != nil {
		return nil, nil, err
	}
	mod, modErr := os.ReadFile(filepath.Join(from.Dir, "go.mod"))
	sum, sumErr := os.ReadFile(filepath.Join(from.Dir, "go.sum"))
	theirs, err := modfile.ParseLax("go.mod", mod, nil)
	if cmp.Or(modErr, sumErr, err) != nil || modfile.ModulePath(mod) != module {
		return nil, nil, console.Usage(sourceCure, "a Go project needs Synth's source, which is not in %s", from.Dir)
	}
	mod = fmt.Appendf(nil, "module example.com/%s\n\ngo %s\n\nrequire %s %s\n\n", name, theirs.Go.Version, module, cmp.Or(from.Version, "v0.0.0"))
	if from.Version == "" {
		mod = fmt.Appendf(mod, "replace %s => %s\n\n", module, modfile.AutoQuote(from.Dir))
	} else {
		sum = fmt.Appendf(sum, "%[1]s %[2]s %[3]s\n%[1]s %[2]s/go.mod %[4]s\n", module, from.Version, from.Sum, from.GoModSum)
	}
	mod = append(mod, "require (\n"...)
	for _, r := range theirs.Require {
		mod = fmt.Appendf(mod, "\t%s %s // indirect\n", r.Mod.Path, r.Mod.Version)
	}
	return append(mod, ")\n"...), sum, nil
}
