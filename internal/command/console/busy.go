package console

import (
	"fmt"
	"os"
	"sync"
	"time"
)

// Frames are the pictures of a spinner.
const Frames = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"

// Busy shows that work which prints nothing is going on, once it proves slow, until done is called.
func (c *Console) Busy(what string) (done func()) {
	stop := make(chan struct{})
	var spinning sync.WaitGroup
	spinning.Go(func() {
		start, frames := time.Now(), []rune(Frames)
		for i, wait := 0, 300*time.Millisecond; ; i, wait = i+1, 100*time.Millisecond {
			select {
			case <-stop:
				if i > 0 {
					fmt.Fprint(c.Err, "\r\x1b[K")
				}
				return
			case <-time.After(wait):
			}
			if !IsTerminal(c.Err) || os.Getenv("TERM") == "dumb" {
				c.Say(Plain, "%s…", what)
				return
			}
			fmt.Fprintf(c.Err, "\r%c %s %s", frames[i%len(frames)], Safe(what), time.Since(start).Round(time.Second))
		}
	})
	return func() {
		close(stop)
		spinning.Wait()
	}
}
