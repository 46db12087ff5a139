package dashboard_test

import (
	"time"

	"github.com/chromedp/chromedp"
)

// pressTwice double-clicks the last button whose text begins so, with the mouse.
func (b *browser) pressTwice(text string) {
	b.Helper()
	b.until(`(e => e && (e.scrollIntoView({block: "center"}), window.pressed = e.getBoundingClientRect()))(
		[...document.querySelectorAll("button:enabled")].findLast(e => e.innerText.trim().startsWith(%s)))`, text)
	at := resultOf(b, chromedp.Evaluate[[]float64]("[pressed.x + pressed.width / 2, pressed.y + pressed.height / 2]"))
	b.run(chromedp.MouseClickXY(at[0], at[1]))
	time.Sleep(150 * time.Millisecond)
	b.run(chromedp.MouseClickXY(at[0], at[1], chromedp.ClickCount(2)))
}

// secondTab opens another tab of the same browser.
func (b *browser) secondTab() *browser {
	ctx, closeTab := chromedp.NewContext(b.ctx)
	b.Cleanup(closeTab)
	tab := &browser{TB: b.TB, ctx: ctx, url: b.url}
	tab.run(chromedp.EmulateViewport(1366, 768))
	return tab
}
