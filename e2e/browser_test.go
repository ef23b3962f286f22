package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const wide = 1360

// browser is one tab of Chromium. A script's exception or a breach of the CSP fails the test.
type browser struct {
	tb  testing.TB
	ctx context.Context
	// byKeyboard has it do with Tab, the arrows and Enter what it would do with the mouse.
	byKeyboard bool
	clicks     int
}

func openBrowser(tb testing.TB) *browser {
	tb.Helper()
	names := []string{"chromium", "chromium-browser", "google-chrome"}
	found := slices.IndexFunc(names, func(name string) bool { _, err := exec.LookPath(name); return err == nil })
	if found < 0 {
		lacking(tb, "Chromium on the PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(names[found]), chromedp.WindowSize(wide, 900), chromedp.DisableGPU,
		chromedp.IgnoreCertErrors,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocator, closeBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	var mu sync.Mutex
	var faults []string
	ctx, closeTab := chromedp.NewContext(allocator, chromedp.WithListener(func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			faults = append(faults, fmt.Sprintf("%+v", e.ExceptionDetails.Exception))
		case *log.EventEntryAdded:
			if e.Entry.Source == "security" {
				faults = append(faults, e.Entry.Text)
			}
		}
	}))
	b := &browser{tb: tb, ctx: ctx}
	must(tb, chromedp.Do(ctx)) // starts it, for as long as ctx lasts
	tb.Cleanup(func() {
		if tb.Failed() {
			tb.Logf("the page says:\n%s", b.text("body"))
		}
		closeTab()
		closeBrowser()
		mu.Lock()
		defer mu.Unlock()
		for _, fault := range faults {
			tb.Error("in the browser: " + fault)
		}
	})
	return b
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.tb.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	must(b.tb, chromedp.Do(ctx, steps...))
}

// eval returns an expression's value as text, or "" while a page is loading or lacks what it asks for.
func (b *browser) eval(expression string) string {
	value, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	return value
}

func (b *browser) text(selector string) string {
	return b.eval(fmt.Sprintf("document.querySelector(%q)?.innerText ?? ''", selector))
}

func (b *browser) await(selector string) {
	b.tb.Helper()
	eventually(b.tb, "the page has "+selector, func() bool {
		return b.eval(fmt.Sprintf("document.readyState == 'complete' && !!document.querySelector(%q)", selector)) == "true"
	})
}

func (b *browser) awaitText(selector, words string) {
	b.tb.Helper()
	eventually(b.tb, selector+" says "+words, func() bool { return strings.Contains(b.text(selector), words) })
}

func (b *browser) click(selector string) {
	b.tb.Helper()
	b.await(selector)
	b.clicks++
	if b.byKeyboard {
		b.press(selector)
		return
	}
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// press tabs to a control, or to a label's, and works it.
func (b *browser) press(selector string) {
	b.tb.Helper()
	next := fmt.Sprintf(`(found => {
		const target = found.control ?? found, focus = document.activeElement;
		if (target != focus) return target.type == "radio" && target.name == focus.name ? "arrow" : "tab";
		return target.matches("a, button, summary") ? "enter" : target.matches("[type=radio], [type=checkbox]") ? "space" : "none";
	})(document.querySelector(%q))`, selector)
	keys := map[string]string{"tab": kb.Tab, "arrow": kb.ArrowDown, "enter": kb.Enter, "space": " "}
	for range 200 {
		key := b.eval(next)
		b.do(chromedp.KeyEvent(keys[key]))
		if key != "tab" && key != "arrow" {
			return
		}
	}
	b.tb.Fatalf("the keyboard does not reach %s", selector)
}

// follow clicks, and waits for the page that this leads to.
func (b *browser) follow(selector string) {
	b.tb.Helper()
	b.await(selector)
	b.eval("window.left = true")
	b.click(selector)
	eventually(b.tb, selector+" has led to a page", func() bool { return b.eval("!window.left && document.readyState") == "complete" })
}

// fill replaces the text of a field, key by key.
func (b *browser) fill(name, text string) {
	b.tb.Helper()
	selector := fmt.Sprintf("[name=%s]:not([type=hidden])", name)
	b.click(selector)
	b.eval("document.activeElement.select()")
	b.do(chromedp.KeyEvent(text))
}

// withoutReload fails the test if the page is loaded again while `watch` runs.
func (b *browser) withoutReload(watch func()) {
	b.tb.Helper()
	b.eval("window.sameDocument = true")
	watch()
	if b.eval("window.sameDocument") != "true" {
		b.tb.Error("the page was loaded again")
	}
}

func (b *browser) signIn(p *portal) {
	b.tb.Helper()
	b.do(chromedp.Navigate(p.signInLink()))
	b.click("form button")
	b.await("#connection")
}

// view sets the window's width, and the colours that the visitor prefers.
func (b *browser) view(width int64, colours string) {
	b.tb.Helper()
	b.do(chromedp.EmulateViewport(width, 900))
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
		{Name: "prefers-color-scheme", Value: colours}, {Name: "prefers-reduced-motion", Value: "reduce"},
	}})
	must(b.tb, err)
}

func (b *browser) save(path string, picture chromedp.Action[[]byte]) {
	b.tb.Helper()
	png, err := chromedp.Run(b.ctx, picture)
	must(b.tb, err)
	must(b.tb, os.WriteFile(path, png, 0o600))
}
