package cli

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/command/program"
	"github.com/synth/synth/internal/host/bundle"
	"github.com/synth/synth/journal"
)

const bundleSuffix = ".synth.tgz"

type packageFlags struct{ name, version, arch string }

func (f *packageFlags) bind(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.name, "name", "", "the bundle's `name` (default the first entrypoint's)")
	cmd.Flags().StringVar(&f.version, "version", "", "the bundle's `version` (default a digest of its content)")
	cmd.Flags().StringVar(&f.arch, "arch", runtime.GOARCH, "the `GOARCH` of the workers, for a Go target")
}

func (in *invocation) packageCommand() *cobra.Command {
	var flags packageFlags
	var to outputFile
	cmd := &cobra.Command{
		Use: "package [TARGET]", Short: "Make a bundle to deploy, and write its manifest beside the target", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := to.check(bundle.IsArchive); err != nil {
				return err
			}
			m, data, err := in.pack(cmd.Context(), append(args, ".")[0], flags, to.path)
			if err != nil {
				return err
			}
			output := cmp.Or(to.path, m.Name+"-"+m.Version+bundleSuffix)
			if err := os.WriteFile(output, data, 0o644); err != nil {
				return err
			}
			return in.Print(output)
		},
	}
	flags.bind(cmd)
	to.bind(cmd, "the `file` to write (default NAME-VERSION"+bundleSuffix+")")
	return cmd
}

var notInName = regexp.MustCompile(`[^\w.+-]+`)

// pack makes a bundle of a target's folder, less the file output, and writes its manifest there.
func (in *invocation) pack(ctx context.Context, target string, flags packageFlags, output string) (*bundle.Manifest, []byte, error) {
	ref, err := in.locate(targetRef{path: target})
	if err != nil {
		return nil, nil, err
	}
	m, dir := &bundle.Manifest{Format: bundle.Format, Tools: []synth.Tool{}}, bundleRoot(ref.path)
	files, left, err := bundle.Collect(ctx, dir)
	if err != nil {
		return nil, nil, err
	}
	for _, name := range left {
		in.Say(console.Dim, "Left out: %s", name)
	}
	output, _ = filepath.Abs(output) // locate has found the working folder
	files = slices.DeleteFunc(files, func(f bundle.File) bool { return filepath.Join(dir, f.Name) == output })
	if program.Is(ref.path) {
		files, err = in.packProgram(ctx, ref, flags.arch, m, files)
	} else {
		err = in.packFile(ctx, ref, dir, m, files)
	}
	if err != nil {
		return nil, nil, err
	}
	addTools(m, m.Entrypoints)
	m.Name = notInName.ReplaceAllString(m.Entrypoints[0].Name, "-")
	m.Generated = m.Editable
	if old, err := bundle.Unpacked(dir); err == nil {
		m.KeepEdits(old)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	m.Generated.Version = bundle.Fingerprint(files, m.Config)
	m.Version = cmp.Or(m.Version, m.Generated.Version)
	written := m.JSON() // the flags are for this once
	m.Name, m.Version = cmp.Or(flags.name, m.Name), cmp.Or(flags.version, m.Version)
	if err := cmp.Or(m.Check(), bundle.RefuseSecrets(append(slices.Clip(files), bundle.File{Name: bundle.ManifestName, Data: written}), os.Environ())); err != nil {
		return nil, nil, err
	}
	if err := os.WriteFile(filepath.Join(dir, bundle.ManifestName), written, 0o644); err != nil {
		return nil, nil, err
	}
	data, err := bundle.Pack(m, files)
	in.Say(console.Plain, "Packed %s %s: %d files, %d KiB", m.Name, m.Version, len(files), len(data)>>10+1)
	return m, data, err
}

// bundleRoot returns a Go target's folder, or an agent file's project's, or else its own.
func bundleRoot(target string) string {
	if program.Is(target) {
		return target
	}
	for dir := filepath.Dir(target); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, projectFile)); err == nil {
			return dir
		}
	}
	return filepath.Dir(target)
}

func (in *invocation) packFile(ctx context.Context, ref targetRef, dir string, m *bundle.Manifest, files []bundle.File) error {
	file, err := in.loadFile(ctx, ref, journal.NewMemory())
	if err != nil {
		return err
	}
	for i, source := range file.Sources {
		name, _ := filepath.Rel(dir, source) // both are absolute
		if name = filepath.ToSlash(name); !slices.ContainsFunc(files, func(f bundle.File) bool { return f.Name == name }) {
			return console.Usage("Put a "+projectFile+" in a folder that holds all of the agent's files, do not ignore them, and write each token in them as ${NAME}.", "the agent needs %s, which would not be in the bundle", source)
		}
		if i == 0 {
			m.Target = name
		}
	}
	for _, r := range flow.Entrypoints(file.Runner) {
		m.Entrypoints = append(m.Entrypoints, flow.Inspect(r))
	}
	m.Config = bundle.ConfigOf(file.Runner)
	return nil
}

// packProgram puts the binary in the place of the source.
func (in *invocation) packProgram(ctx context.Context, ref targetRef, arch string, m *bundle.Manifest, files []bundle.File) ([]bundle.File, error) {
	if err := in.generateBelow(ref.path); err != nil {
		return nil, err
	}
	p, err := in.startProgram(ctx, ref, journal.NewMemory())
	if err == nil {
		m.Target, m.Arch, m.Entrypoints = bundle.ProgramName, arch, p.Reports
		m.Config, err = p.Config(ctx)
	}
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "synth-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // it is a temporary folder
	path := filepath.Join(dir, bundle.ProgramName)
	if err := program.Build(ctx, ref.path, path, "GOOS=linux", "GOARCH="+arch, "CGO_ENABLED=0"); err != nil {
		return nil, err
	}
	binary, err := os.ReadFile(path)
	files = slices.DeleteFunc(files, func(f bundle.File) bool {
		return strings.HasSuffix(f.Name, ".go") || f.Name == "go.mod" || f.Name == "go.sum"
	})
	return append(files, bundle.File{Name: bundle.ProgramName, Data: binary, Executable: true}), err
}

func addTools(m *bundle.Manifest, reports []*flow.Report) {
	for _, report := range reports {
		for _, tool := range report.Tools {
			if !slices.ContainsFunc(m.Tools, func(t synth.Tool) bool { return t.Name == tool.Name }) {
				m.Tools = append(m.Tools, tool)
			}
		}
		addTools(m, report.Members)
	}
}
