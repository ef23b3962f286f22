package web

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/models"
)

// plainLines undoes what a browser does to the line ends of a text.
var plainLines = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace

// data reads a field that holds YAML or JSON. It is nil if that is empty or at fault.
func (e *editor) data(d *draft, field string) any {
	value, faults := parseData(e.Get(field))
	for _, fault := range faults {
		d.faults.Add(ownItem+"spec."+field, "%s", fault.Message)
	}
	return value
}

func parseData(text string) (value any, faults models.Faults) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	documents, err := datafile.Parse([]byte(text))
	switch refusal, refused := errors.AsType[*models.Error](err); {
	case refused && len(refusal.Faults) > 0:
		return nil, refusal.Faults
	case err != nil:
		return nil, models.Faults{{Message: "is too large"}}
	case len(documents) > 1:
		return nil, models.Faults{{Message: "must be one value, not several documents"}}
	case len(documents) == 0:
		return nil, nil
	}
	decoder := datafile.NewDecoder()
	return decoder.Value(documents[0], ""), decoder.Faults
}

// dataText writes a value so that parseData reads it back: as JSON, unless it is text that needs no quotes.
func dataText(value any) string {
	const widest = 60
	if text, ok := value.(string); ok {
		if read, _ := parseData(text); read == text {
			return text
		}
	} else if value == nil {
		return ""
	}
	write := func(indent string) string {
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", indent)
		_ = encoder.Encode(value) // it was read from JSON or YAML
		return strings.TrimSpace(text.String())
	}
	if line := write(""); len(line) <= widest {
		return line
	}
	return write("  ")
}
