package e2e

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

var tourPictures = flag.String("tour-pictures", "", "a folder for pictures of each page that is checked")

const (
	// All rules that axe-core runs by default, and WCAG 2.2's.
	everyRule = `{rules: {"target-size": {enabled: true}}}`
	// Those whose findings depend on the colours, or on the width.
	darkAndNarrowRules = `{runOnly: ["color-contrast", "link-in-text-block", "target-size", "scrollable-region-focusable", "link-name", "button-name"]}`

	violations = `axe.run({...%s, resultTypes: ["violations"]}).then(({violations}) => violations.flatMap(
		({id, nodes}) => nodes.slice(0, 3).map(node => id + ": " + node.target + ": " + node.failureSummary)))`

	// What sticks out of the window, or of a card, unless it is in a box that scrolls or ends in an ellipsis.
	overflowing = `[...document.querySelectorAll("body *:not(svg *, .skip, .unseen, .unseen *)")].filter(element => {
		let edge = document.documentElement.clientWidth;
		for (let box = element.parentElement; box; box = box.parentElement) {
			const style = getComputedStyle(box);
			if (["auto", "scroll"].includes(style.overflowX) || style.textOverflow == "ellipsis") return false;
			if (box.matches(".card") && getComputedStyle(element).position != "absolute") edge = Math.min(edge, box.getBoundingClientRect().right);
		}
		return element.checkVisibility() && element.getBoundingClientRect().right > edge + 1;
	}).slice(0, 3).map(element => "it overflows: " + element.outerHTML.slice(0, 120))
	.concat(document.documentElement.scrollWidth > document.documentElement.clientWidth ? ["the page scrolls sideways"] : [])`
)

func TestEveryPageIsAccessibleAndFitsAPhone(t *testing.T) {
	t.Parallel()
	axe, err := os.ReadFile("../.ci/node_modules/axe-core/axe.min.js")
	if err != nil {
		lacking(t, "axe-core: run `make npm`")
	}
	b := newTour(t)
	faultsOf := func(sort string) (faults []string) {
		check := func(view, rules string) {
			b.picture(sort + "." + view)
			b.eval(`document.querySelectorAll("details:not(.menu)").forEach(fold => fold.open = true)`)
			for _, expression := range []string{fmt.Sprintf(violations, rules), overflowing} {
				found, err := chromedp.Run(b.ctx, chromedp.Evaluate[[]string](expression, chromedp.EvalAwaitPromise))
				must(t, err)
				for _, fault := range found {
					faults = append(faults, view+": "+fault)
				}
			}
		}
		_, err := chromedp.Run(b.ctx, chromedp.Evaluate[any](string(axe)+";0"))
		must(t, err)
		check("wide-light", everyRule)
		b.view(360, "dark")
		check("narrow-dark", darkAndNarrowRules)
		b.view(wide, "light")
		return faults
	}

	b.open("/sign-in")
	b.eval(`document.querySelector("main").appendChild(document.createElement("input")).style.minWidth = "500px"`)
	if faults := strings.Join(faultsOf("spoilt"), "\n"); !strings.Contains(faults, "wide-light: label") || !strings.Contains(faults, "narrow-dark: it overflows") {
		t.Errorf("a wide field with no label is not found out:\n%s", faults)
	}
	b.take(func(sort string) {
		for _, fault := range faultsOf(sort) {
			t.Errorf("%s, %s", sort, fault)
		}
	})
}

func (t *tour) picture(name string) {
	if *tourPictures != "" {
		t.save(filepath.Join(*tourPictures, name+".png"), chromedp.FullScreenshot(100))
	}
}
