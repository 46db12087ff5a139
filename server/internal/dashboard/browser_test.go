package dashboard_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/synth/synth/internal/test/testenv"
)

// A browser is headless Chromium on one server's page. A console error, or a request
// to anywhere else, fails the test. With SCREENSHOTS set to a folder, it keeps pictures.
type browser struct {
	testing.TB
	ctx context.Context
	url string

	mu     sync.Mutex
	faults []string
}

func openBrowser(t testing.TB, url string) *browser {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testenv.Program(t, "chromium")),
		chromedp.NoSandbox, chromedp.DisableGPU, chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	allocated, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(allocated)
	b := &browser{TB: t, ctx: ctx, url: url}
	t.Cleanup(func() {
		b.requireNoFaults()
		closeTab()
		stop()
	})
	if err := chromedp.Listen(ctx, b.listen); err != nil {
		t.Fatal(err)
	}
	b.run(chromedp.EmulateViewport(1366, 768))
	return b
}

func (b *browser) listen(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch ev := event.(type) {
	case *runtime.EventExceptionThrown:
		b.faults = append(b.faults, ev.ExceptionDetails.Text+" "+ev.ExceptionDetails.Exception.Description)
	case *runtime.EventConsoleAPICalled:
		if ev.Type == "error" {
			b.faults = append(b.faults, ev.Args[0].Description+string(ev.Args[0].Value))
		}
	case *log.EventEntryAdded:
		if ev.Entry.Level == "error" {
			b.faults = append(b.faults, ev.Entry.Text+" "+ev.Entry.URL)
		}
	case *network.EventRequestWillBeSent:
		if !strings.HasPrefix(ev.Request.URL, b.url) && !strings.HasPrefix(ev.Request.URL, "blob:") && !strings.HasPrefix(ev.Request.URL, "data:") {
			b.faults = append(b.faults, "a request to "+ev.Request.URL)
		}
	}
}

// requireNoFaults forgets the faults so far, and fails on any that has none of the expected words.
func (b *browser) requireNoFaults(expected ...string) {
	b.Helper()
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, fault := range b.faults {
		if !slices.ContainsFunc(expected, func(word string) bool { return strings.Contains(fault, word) }) {
			b.Errorf("in the browser: %s", fault)
		}
	}
	b.faults = nil
}

func (b *browser) run(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.Fatal(err)
	}
}

// script fills an expression's %s with strings.
func script(expression string, values ...string) string {
	quoted := make([]any, len(values))
	for i, value := range values {
		quoted[i], _ = json.Marshal(value)
	}
	return fmt.Sprintf(expression, quoted...)
}

const patience = 30 * time.Second

// until waits for an expression to be true.
func (b *browser) until(expression string, values ...string) {
	b.Helper()
	expression = script(expression, values...)
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		if holds, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("!!("+expression+")")); holds { // the page may be loading
			return
		}
		if time.Now().After(deadline) {
			b.Fatalf("never true: %s\nThe page says:\n%s", expression, resultOf(b, chromedp.Evaluate[string]("document.body.innerText")))
		}
	}
}

func resultOf[T any](b *browser, action chromedp.Action[T]) T {
	b.Helper()
	result, err := chromedp.Run(b.ctx, action)
	if err != nil {
		b.Fatal(err)
	}
	return result
}

func (b *browser) see(texts ...string) {
	b.Helper()
	for _, text := range texts {
		b.until("document.body.innerText.includes(%s)", text)
	}
}

func (b *browser) visit(hash string) {
	b.Helper()
	b.run(chromedp.Navigate("about:blank"), chromedp.Navigate(b.url+"/#/"+hash))
}

// click presses the last control whose text begins so.
func (b *browser) click(text string) {
	b.Helper()
	b.until(`(e => e && (e.click(), true))([...document.querySelectorAll("button:enabled, a, summary")].findLast(e => e.innerText.trim().startsWith(%s)))`, text)
}

// fill sets the last field of that name.
func (b *browser) fill(name, value string) {
	b.Helper()
	b.until(`((e, v) => e && (e.value = v, e.value === v) && ["input", "change"].map(kind => e.dispatchEvent(new Event(kind, {bubbles: true}))))(
		[...document.querySelectorAll("input, textarea, select")].findLast(e => (e.name || e.ariaLabel) === %s), %s)`, name, value)
}

// look checks that the panel fits a laptop's width, and that no text has become markup.
func (b *browser) look(name string) {
	b.Helper()
	b.until(`(m => m.scrollWidth <= m.clientWidth && !m.querySelector("img, script, marquee"))(document.querySelector("main"))`)
	dir := os.Getenv("SCREENSHOTS")
	if dir == "" {
		return
	}
	for _, theme := range []string{"dark", "light"} {
		b.until("document.documentElement.style.colorScheme = %s", theme)
		picture := resultOf(b, chromedp.CaptureScreenshot())
		if err := os.WriteFile(filepath.Join(dir, name+"-"+theme+".png"), picture, 0o644); err != nil {
			b.Fatal(err)
		}
	}
}
