package proc

import (
	"fmt"
	"strings"
	"sync"
)

// Output keeps the start and the end of what is written to it, Limit bytes in
// all. It is safe for concurrent use.
type Output struct {
	Limit int

	mu         sync.Mutex
	head, tail []byte
	total      int64
}

func (o *Output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.total += int64(len(p))
	half := o.Limit / 2
	n := min(len(p), half-len(o.head))
	o.head = append(o.head, p[:n]...)
	o.tail = append(o.tail, p[n:]...)
	if len(o.tail) > 2*half {
		o.tail = append(o.tail[:0], o.tail[len(o.tail)-half:]...)
	}
	return len(p), nil
}

// String returns valid UTF-8, and says how much was left out.
func (o *Output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	tail := o.tail[max(0, len(o.tail)-o.Limit/2):]
	gap := ""
	if omitted := o.total - int64(len(o.head)+len(tail)); omitted > 0 {
		gap = fmt.Sprintf("\n[%d bytes left out]\n", omitted)
	}
	return strings.ToValidUTF8(string(o.head)+gap+string(tail), "\uFFFD")
}
