package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	"github.com/synth/synth"
)

// fakeWeb resolves from a table and sends every connection to one test server,
// so no other address is ever dialled. It returns the addresses that were asked for.
func fakeWeb(t *testing.T, handler http.HandlerFunc) (Kit, *[]string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	hosts := map[string]string{"site.test": "203.0.113.1", "other.test": "203.0.113.2", "inner.test": "10.0.0.1", "mixed.test": "203.0.113.1 192.168.0.1"}
	var dialled []string
	return Kit{Web: Web{AllowHTTP: true, network: &network{
		lookup: func(_ context.Context, _, host string) (addrs []netip.Addr, _ error) {
			if addr, err := netip.ParseAddr(host); err == nil {
				return []netip.Addr{addr}, nil
			}
			for addr := range strings.FieldsSeq(hosts[host]) {
				addrs = append(addrs, netip.MustParseAddr(addr))
			}
			return addrs, nil
		},
		dial: func(_ context.Context, _, address string) (net.Conn, error) {
			dialled = append(dialled, address)
			return net.Dial("tcp", server.Listener.Addr().String())
		},
	}}}, &dialled
}

func TestPrivateAddressesAreRefusedAtDialTimeAndAfterRedirects(t *testing.T) {
	k, dialled := fakeWeb(t, func(w http.ResponseWriter, r *http.Request) {
		if to := r.FormValue("to"); to != "" {
			http.Redirect(w, r, to, http.StatusFound)
			return
		}
		fmt.Fprint(w, "reached")
	})
	for _, host := range []string{
		"inner.test", "mixed.test", "127.0.0.1", "0.0.0.0", "169.254.1.1", "100.64.0.1", "172.16.0.1",
		"[::1]", "[fe80::1]", "[fd00::1]", "[::ffff:10.0.0.1]", "[64:ff9b::a00:1]",
	} {
		for _, tool := range []string{"web_fetch", "http_request"} {
			wantError(t, k, tool, args{"url": "http://" + host}, "private or local")
			wantError(t, k, tool, args{"url": "http://site.test/?to=http://" + host}, "private or local")
		}
	}
	for _, address := range *dialled {
		if address != "203.0.113.1:80" {
			t.Errorf("dialled %s", address)
		}
	}
	k.Web.AllowPrivate = true
	for _, name := range []string{"HTTP_PROXY", "http_proxy"} {
		t.Setenv(name, "")
	}
	wantText(t, k, "web_fetch", args{"url": "http://inner.test"}, "reached")
	wantError(t, k, "web_fetch", args{"url": "http://site.test/?to=ftp://site.test"}, "https://")
	k.Web.AllowHTTP = false
	wantError(t, k, "web_fetch", args{"url": "http://site.test"}, "https://")
}

func TestHTTPRequest(t *testing.T) {
	k, _ := fakeWeb(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/away":
			http.Redirect(w, r, "http://other.test/", http.StatusTemporaryRedirect)
		case "/drop":
			panic(http.ErrAbortHandler)
		default:
			w.WriteHeader(http.StatusTeapot)
			fmt.Fprintf(w, "%s key=%s %s", r.Method, r.Header.Get("X-Key"), must(io.ReadAll(r.Body)))
		}
	})
	for route, want := range map[string]string{"/": "POST key=k body", "/away": "POST key= body"} {
		got := must(call(t, k, "http_request", args{"url": "http://site.test" + route, "method": "POST", "headers": []string{"X-Key: k"}, "body": "body"})).Text
		if !strings.HasPrefix(got, "HTTP 418") || !strings.HasSuffix(got, want) {
			t.Errorf("%s: got %q", route, got)
		}
	}
	for method, inDoubt := range map[string]bool{"POST": true, "GET": false} {
		if _, err := call(t, k, "http_request", args{"url": "http://site.test/drop", "method": method}); err == nil || errors.Is(err, synth.ErrInDoubt) != inDoubt {
			t.Errorf("a dropped %s gave %v", method, err)
		}
	}
}

func TestWebFetchGivesBoundedMarkdown(t *testing.T) {
	k, _ := fakeWeb(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/docs/page":
			w.Header().Set("Content-Type", "text/html; charset=iso-8859-1")
			fmt.Fprint(w, "<nav>Menu</nav><main><h1>Caf\xe9</h1><script>x()</script><p hidden>no</p><p>See <a href=next>more</a>.</main><p>Legal")
		case "/meta":
			w.Header().Set("Content-Type", "text/html")
			fmt.Fprint(w, "<meta charset=iso-8859-1><p>Caf\xe9")
		case "/undeclared":
			w.Header().Set("Content-Type", "text/html")
			fmt.Fprint(w, strings.Repeat("<!-- -->", 200)+"<p>Café")
		case "/big":
			fmt.Fprint(w, strings.Repeat("é", 4<<20))
		default:
			http.NotFound(w, r)
		}
	})
	wantText(t, k, "web_fetch", args{"url": "http://site.test/docs/page"}, "# Café\n\nSee [more](http://site.test/docs/next).")
	wantText(t, k, "web_fetch", args{"url": "http://site.test/meta"}, "Café")
	wantText(t, k, "web_fetch", args{"url": "http://site.test/undeclared"}, "Café")
	wantError(t, k, "web_fetch", args{"url": "http://site.test/none"}, "404")
	if got := must(call(t, k, "web_fetch", args{"url": "http://site.test/big"})).Text; len(got) > 45_000 || !strings.HasSuffix(got, "offset 44000.]") {
		t.Errorf("got %d bytes", len(got))
	}
	wantText(t, k, "web_fetch", args{"url": "http://site.test/big", "offset": maxDownload - 2}, "é"+cutNote)
}

type handlerTransport struct{ http.HandlerFunc }

func (h handlerTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return w.Result(), nil
}

func TestWebSearchUsesWhicheverKeyIsSetAndNeverShowsIt(t *testing.T) {
	tool := newWebSearch(&http.Client{Transport: handlerTransport{func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Host == "api.search.brave.com" && r.Header.Get("X-Subscription-Token") == "good":
			fmt.Fprint(w, `{"web":{"results":[{"title":"T","url":"U","description":"D"},{}]}}`)
		case r.Host == "api.tavily.com" && r.Header.Get("Authorization") == "Bearer good":
			fmt.Fprint(w, `{"results":[{"title":"T","url":"U","content":"D"},{}]}`)
		case r.Host == "serpapi.com" && r.FormValue("api_key") == "good":
			fmt.Fprint(w, `{"organic_results":[{"title":"T","link":"U","snippet":"D"},{}]}`)
		default:
			http.Error(w, fmt.Sprint(r.URL, r.Header), http.StatusUnauthorized)
		}
	}}})
	search := func() (synth.Value, error) { return tool.Run(t.Context(), json.RawMessage(`{"query":"q","limit":1}`)) }
	for _, engine := range searchEngines {
		t.Setenv(engine.variable, "")
	}
	if _, err := search(); !errors.Is(err, synth.ErrConfig) {
		t.Errorf("with no key: %v", err)
	}
	for _, engine := range searchEngines {
		t.Setenv(engine.variable, "good")
		if got, err := search(); got.Text != "1. T\nU\nD" {
			t.Errorf("%s: got %q, %v", engine.variable, got.Text, err)
		}
		t.Setenv(engine.variable, "wrong+secret")
		if _, err := search(); err == nil || strings.Contains(err.Error(), "secret") || !strings.Contains(err.Error(), "401") {
			t.Errorf("%s: got %v", engine.variable, err)
		}
		t.Setenv(engine.variable, "")
	}
}
