package tools

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth/internal/proc"
)

// This file keeps Git working beside the files that the sandbox hides. Git would take
// them for changed, so it is told to pass over them: by the index's skip-worktree flag if
// they are tracked, and by an exclude file if they are not. Both scripts run inside the
// sandbox, because a repository's configuration can make Git run programs.

// passOverScript takes the hidden paths and then their ignore patterns, a line each, and then
// the command. The flags that it sets are listed in a file, so that a later command clears them after a crash.
const passOverScript = `
if list=$(git rev-parse --git-path synth-hidden 2>/dev/null); then
	{
		printf '%s\n' "$1" | tr '\n' '\0' | xargs -0 git --literal-pathspecs ls-files -v -- | sed -n 's/^H //p' >>"$list"
		[ -s "$list" ] && git ls-files | grep -Fxf "$list" | git update-index --skip-worktree --stdin
		cat "$(git config --path core.excludesFile || echo "${XDG_CONFIG_HOME:-$HOME/.config}/git/ignore")"
		echo
		prefix=$(git rev-parse --show-prefix)
		printf '%s\n' "$2" | while IFS= read -r pattern; do printf '/%s%s\n' "$prefix" "$pattern"; done
	} >/tmp/.synth-excludes 2>/dev/null
	export GIT_CONFIG_PARAMETERS="${GIT_CONFIG_PARAMETERS:+$GIT_CONFIG_PARAMETERS }'core.excludesFile=/tmp/.synth-excludes'"
fi
shift 2
exec "$@"`

const restoreScript = `
list=$(git rev-parse --git-path synth-hidden) || exit
if [ -s "$list" ]; then
	git ls-files | grep -Fxf "$list" | git update-index --no-skip-worktree --stdin || exit
fi
rm -f "$list"`

var ignoreEscapes = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `)

// withGit extends a sandbox's words so that Git passes over the hidden files in dir.
// Call restore when the command has ended.
func withGit(ctx context.Context, confine []string, shell, dir string, hidden []string) (words []string, restore func()) {
	var names []string
	for _, absolute := range hidden {
		if name := relativeIfInside(dir, absolute); !filepath.IsAbs(name) && !strings.Contains(name, "\n") {
			names = append(names, name)
		}
	}
	if names == nil {
		return confine, func() {}
	}
	paths := strings.Join(names, "\n")
	words = slices.Concat(confine, []string{shell, "-c", passOverScript, shell, paths, ignoreEscapes.Replace(paths)})
	return words, func() {
		limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
		defer cancel()
		cmd := exec.Command(confine[0], slices.Concat(confine[1:], []string{shell, "-c", restoreScript})...)
		cmd.Env = proc.ModelEnviron()
		_ = proc.Run(limited, cmd) // there may be no repository; otherwise the next command tries again
	}
}
