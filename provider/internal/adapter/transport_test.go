package adapter

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync/atomic"
	"testing"
)

type countingConn struct {
	net.Conn
	writes *atomic.Int32
}

func (c countingConn) Write(p []byte) (int, error) {
	c.writes.Add(1)
	return c.Conn.Write(p)
}

func TestALargeRequestIsNotCopiedInPieces(t *testing.T) {
	body := bytes.Repeat([]byte("0123456789"), 100_000)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if got, err := io.ReadAll(r.Body); err != nil || !bytes.Equal(got, body) {
			t.Errorf("the server got %d bytes, and %v", len(got), err)
		}
	}))
	defer server.Close()
	var writes atomic.Int32
	transport := &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		return wholeWriter{countingConn{conn, &writes}}, err
	}}
	base, err := url.Parse(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	resp, err := Post(base, nil, Client(&http.Client{Transport: transport}).Do)(t.Context(), "chat", body)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	if writes.Load() > 2 {
		t.Errorf("the request took %d writes", writes.Load())
	}
}
