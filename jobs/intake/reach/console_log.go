// Package reach tells how to connect to a server, and why that may fail. It reads rows, and never a cloud.
package reach

import (
	"encoding/json"
	"regexp"
	"strings"
	"unicode"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// ConsoleLog is the latest reading of a server's console log.
type ConsoleLog struct {
	// Request is nil if it was never asked for.
	Request *models.Request
	// Known is set once the text has arrived, and for as long as it is kept.
	Known bool
	Text  string
}

// LatestLog gives a viewer no text.
func LatestLog(db models.Reader, actor models.Actor, server *models.Resource) (ConsoleLog, error) {
	found, err := db.Requests(models.RequestFilter{
		ResourceID: server.ID, Actions: []models.Action{infra.ConsoleLog}, Paging: models.Paging{Limit: 1},
	})
	if err != nil || len(found.Items) == 0 {
		return ConsoleLog{}, err
	}
	result, err := ResultOf(db, actor, found.Items[0])
	text, known := result["output"]
	return ConsoleLog{found.Items[0], known, text}, err
}

// ResultOf returns what a deed has given, with a console log as plain text. It is nil for a viewer.
func ResultOf(db models.Reader, actor models.Actor, request *models.Request) (result map[string]string, err error) {
	encoded, err := db.Result(actor, request)
	if encoded == nil {
		return nil, err
	}
	err = json.Unmarshal(encoded, &result)
	if output, ok := result["output"]; ok {
		result["output"] = PlainText(output)
	}
	return result, err
}

// escapes matches a terminal's control sequences, its control strings, and its short escapes, in that order.
var escapes = regexp.MustCompile(`(?:\x1b\[|\x{9b})[0-?]*[ -/]*[@-~]|\x1b[\]PX^_][^\a\x1b\n]*(?:\a|\x1b\\)|\x1b[ -/]*[0-~]`)

var lineEnds = regexp.MustCompile(`\r*\n\r*|\r+`)

// PlainText takes out of a guest's output all that a terminal would obey, or that would turn text around.
func PlainText(output string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return -1
		}
		return r
	}, lineEnds.ReplaceAllString(escapes.ReplaceAllString(output, ""), "\n"))
}
