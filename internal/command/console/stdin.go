package console

import (
	"bufio"
	"context"
	"io/fs"
	"os"
	"time"
)

// stdinPatience is how long stdin may be silent before the user is told that it is awaited.
const stdinPatience = 2 * time.Second

// piped returns what is on stdin beside a prompt, which is nothing if stdin is a terminal.
//
// A pipe is read to its end, however slow the program before it. A socket is what some
// runtimes give a child that they never write to, so it is given up if it stays silent.
func (c *Console) piped(ctx context.Context) ([]byte, error) {
	if c.In == nil || IsTerminal(c.In) {
		return nil, nil
	}
	isSocket := false
	if file, ok := c.In.(*os.File); ok {
		info, err := file.Stat()
		if err != nil || info.Mode()&fs.ModeCharDevice != 0 {
			return nil, nil //nolint:nilerr // a closed stdin has nothing on it
		}
		isSocket = info.Mode()&fs.ModeSocket != 0
	}
	began := make(chan struct{})
	ended := make(chan error, 1)
	var data []byte
	go func() {
		in := bufio.NewReader(c.In)
		_, _ = in.Peek(1) // a failure comes back on the next read
		close(began)
		var err error
		data, err = readBounded(in, "stdin")
		ended <- err
	}()
	select {
	case <-began:
	case <-ctx.Done():
	case <-time.After(stdinPatience):
		if isSocket {
			c.Say(Yellow, "Warning: nothing came on stdin, so it is not read. Pass - as the prompt to wait for it.")
			return nil, nil
		}
		c.Say(Dim, "Waiting for stdin, to attach it. If there is none, add </dev/null.")
	}
	select {
	case err := <-ended:
		return data, err
	case <-ctx.Done():
		return nil, Exit(130)
	}
}
