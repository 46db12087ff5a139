package hosted

import (
	"net"
	"testing"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/journal/storetest"
)

func connect(t *testing.T, h *Host) (address, token string) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { h.Close() })
	return "http://" + listener.Addr().String(), h.Start(listener)
}

// ownHost ends its host with it, as a guest's exit does.
type ownHost struct {
	*Guest
	host *Host
}

func (o ownHost) Close() error { return o.host.Close() }

func TestAGuestIsAStore(t *testing.T) {
	storetest.Run(t, func(t *testing.T) func() journal.Store {
		db := journal.NewMemory()
		return func() journal.Store {
			h := &Host{Store: db}
			address, token := connect(t, h)
			g, err := Dial(t.Context(), address, token)
			if err != nil {
				t.Fatal(err)
			}
			return ownHost{g, h}
		}
	})
}

func TestOnlyTheTokenIsGood(t *testing.T) {
	address, _ := connect(t, &Host{Store: journal.NewMemory()})
	if _, err := Dial(t.Context(), address, "guess"); err == nil {
		t.Error("a wrong token was accepted")
	}
}
