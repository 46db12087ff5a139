package cli

import (
	"bytes"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/synth/synth/internal/command/console"
)

// An outputFile is where a command writes: the file of -o, or stdout.
type outputFile struct {
	path  string
	force bool
}

func (o *outputFile) bind(cmd *cobra.Command, usage string) {
	cmd.Flags().StringVarP(&o.path, "output", "o", "", usage)
	cmd.Flags().BoolVar(&o.force, "force", false, "replace the file even if it holds something else")
}

// check refuses a file that has content, unless isEarlierOutput says from its first bytes that it may be replaced.
func (o outputFile) check(isEarlierOutput func(start []byte) bool) error {
	if info, err := os.Stat(o.path); o.force || err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil //nolint:nilerr // writing reports a path that is unusable
	}
	file, err := os.Open(o.path)
	if err != nil {
		return err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, sniffedBytes))
	if err != nil || isEarlierOutput(start) {
		return err
	}
	return console.Usage("Choose another name, or add --force to replace it.", "%s exists, and holds something else", o.path)
}

const sniffedBytes = 4096

// output writes private data about the run or thread with the given id. An existing file is
// replaced only if it begins as data does, up to and including that id.
func (in *invocation) output(to outputFile, id string, data []byte) error {
	if to.path == "" {
		return in.Print(string(data))
	}
	heading := data[:min(len(data), sniffedBytes)]
	if i := bytes.Index(heading, []byte(id)); i >= 0 {
		heading = heading[:min(len(heading), max(i+len(id)+1, minHeading))]
	}
	if err := to.check(func(start []byte) bool { return bytes.HasPrefix(start, heading) }); err != nil {
		return err
	}
	return os.WriteFile(to.path, data, 0o600)
}

// minHeading keeps a short id, which may occur by chance, from making unrelated files alike.
const minHeading = 24
