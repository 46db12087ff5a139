package store_test

import (
	"bytes"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
)

const marker = "lose-the-reply"

// A link is a faulty network between a store and its server.
type link struct {
	url       string
	frozen    sync.RWMutex // locked: nothing passes, but connections stay open
	dropReply atomic.Bool  // cut the connection in place of the reply to the next request that holds marker
}

func newLink(t *testing.T, address string) *link {
	u, err := url.Parse(address)
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	target := u.Host
	u.Host = listener.Addr().String()
	l := &link{url: u.String()}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			server, err := net.Dial("tcp", target)
			if err != nil {
				client.Close()
				continue
			}
			var doomed atomic.Bool
			go l.carry(client, server, func(request []byte) bool {
				if bytes.Contains(request, []byte(marker)) && l.dropReply.Swap(false) {
					doomed.Store(true)
				}
				return true
			})
			go l.carry(server, client, func([]byte) bool { return !doomed.Load() })
		}
	}()
	return l
}

func (l *link) carry(from, to net.Conn, pass func([]byte) bool) {
	defer from.Close()
	defer to.Close()
	buf := make([]byte, 64<<10)
	for {
		n, err := from.Read(buf)
		if err != nil || !pass(buf[:n]) {
			return
		}
		l.frozen.RLock()
		_, err = to.Write(buf[:n])
		l.frozen.RUnlock()
		if err != nil {
			return
		}
	}
}
