package dashboard_test

import (
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// This file has what a person does with a real pointer, and with more than one tab.

type point struct{ X, Y float64 }

// placeOf waits for the first enabled control whose text begins so, and returns its middle.
func (b *browser) placeOf(text string) point {
	b.Helper()
	const control = `[...document.querySelectorAll("button:enabled, a, summary")].find(e => e.checkVisibility() && e.innerText.trim().startsWith(%s))`
	b.until(control, text)
	return resultOf(b, chromedp.Evaluate[point](script(
		`(e => (e.scrollIntoView({block: "nearest"}), (r => ({X: r.x + r.width/2, Y: r.y + r.height/2}))(e.getBoundingClientRect())))(`+control+`)`, text)))
}

func (b *browser) pressAt(at point) {
	b.Helper()
	b.run(chromedp.MouseClickXY(at.X, at.Y))
}

// pressTwice is a double click at a person's pace. The second click goes to whatever is then under the pointer.
func (b *browser) pressTwice(text string) {
	b.Helper()
	at := b.placeOf(text)
	b.pressAt(at)
	time.Sleep(150 * time.Millisecond)
	b.run(chromedp.MouseClickXY(at.X, at.Y, chromedp.ClickCount(2)))
}

func (b *browser) holds(field, value string) {
	b.Helper()
	b.until(`[...document.querySelectorAll("input, textarea, select")].findLast(e => (e.name || e.ariaLabel) === %s)?.value === %s`, field, value)
}

func (b *browser) lacks(text string) {
	b.Helper()
	b.until("!document.body.innerText.includes(%s)", text)
}

// tabOn opens a further tab of the same browser, which closes with the test.
// The test may provoke the faults that have the expected words.
func (b *browser) tabOn(t *testing.T, url string, expected ...string) *browser {
	ctx, closeTab := chromedp.NewContext(b.ctx)
	tab := &browser{TB: t, ctx: ctx, url: url}
	t.Cleanup(func() {
		tab.requireNoFaults(expected...)
		closeTab()
	})
	if err := chromedp.Listen(ctx, tab.listen); err != nil {
		t.Fatal(err)
	}
	tab.run(chromedp.EmulateViewport(1366, 768))
	return tab
}

// A deskCase has a server and a tab of its own.
type deskCase struct {
	name, key string
	run       func(*desk, *browser)
	// provokes has words of the console errors that the case causes on purpose.
	provokes []string
}

func runDeskCases(t *testing.T, cases ...deskCase) {
	t.Parallel() // much of the time goes in waiting for the page to poll
	shared := openBrowser(t, "about:blank")
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			d := openDesk(t, c.key)
			c.run(d, shared.tabOn(t, d.url, c.provokes...))
		})
	}
}
