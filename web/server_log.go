package web

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake/reach"
	"github.com/slipway-portal/slipway/models"
)

type logView struct {
	*form
	reach.ConsoleLog
	server *serverView
}

// logLine has its text in pieces, of which every second one is what was searched for.
type logLine struct {
	number int
	pieces []string
}

// consoleLog shows the latest reading, searches it or downloads it. A search is posted, since its
// words are the log's, and so must stay out of a URL.
func (*site) consoleLog(v *visit) (err error) {
	view := logView{form: newForm(nil)}
	if view.server, err = v.namedServer(); err != nil {
		return err
	}
	if v.Request.Method == http.MethodPost {
		if view.form, err = v.posted(); err != nil {
			return err
		}
	}
	if view.ConsoleLog, err = reach.LatestLog(v.db, v.actor, view.server.Resource); err != nil {
		return err
	}
	switch {
	case view.Get("intent") != "download":
		return v.show(http.StatusOK, "Console log of "+view.server.Name, logPage(view))
	case !view.Known:
		return models.Errorf(models.CodeConflict, "There is no log to download. Go back and read it again.")
	default:
		v.download(view.server.Name+"-console.log", "text/plain; charset=utf-8", []byte(view.Text))
		return nil
	}
}

// searchLog returns the lines that hold the phrase, in any letter case.
func searchLog(text, phrase string) (lines []logLine) {
	const longest = 200
	letters := []rune(strings.TrimSpace(phrase)) // which also makes it valid UTF-8, as a pattern must be
	pattern := regexp.MustCompile("(?i)" + regexp.QuoteMeta(string(letters[:min(len(letters), longest)])))
	number := 0
	for line := range strings.Lines(text) {
		number++
		var pieces []string
		done := 0
		if len(letters) > 0 {
			for _, at := range pattern.FindAllStringIndex(line, -1) {
				pieces, done = append(pieces, line[done:at[0]], line[at[0]:at[1]]), at[1]
			}
		}
		if len(letters) == 0 || pieces != nil {
			lines = append(lines, logLine{number, append(pieces, strings.TrimSuffix(line[done:], "\n"))})
		}
	}
	return lines
}
