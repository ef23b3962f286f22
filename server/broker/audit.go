package broker

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"unicode"

	"github.com/slipway-portal/slipway/models"
)

const (
	originHeader          = "X-Broker-API-Originating-Identity"
	requestIdentityHeader = "X-Broker-API-Request-Identity"
)

// audit records who, by the platform's word, is behind a change that its token makes.
func (c *call) audit(tx *models.Tx, verb models.Verb, change *models.Change) {
	what := "the instance " + printable(c.key.InstanceID)
	if c.key.BindingID != "" {
		what = "the binding " + printable(c.key.BindingID) + " of " + what
	}
	tx.Emit(models.Event{
		Type: "broker.called", TeamID: c.team.ID, Actor: c.actor.Name, RequestID: change.RequestID, Resource: change.Name,
		Message: fmt.Sprintf("Asked the broker to %s %s%s", verb, what, originOf(c.http.Request.Header)),
	})
}

// originOf is the end of a sentence. Nothing is decided by these headers, so a malformed one refuses nothing.
func originOf(header http.Header) (text string) {
	if platform, encoded, _ := strings.Cut(header.Get(originHeader), " "); platform != "" {
		text = fmt.Sprintf(", for the %s user %s", printable(platform), printable(userOf(strings.TrimSpace(encoded))))
	}
	if id := header.Get(requestIdentityHeader); id != "" {
		text += ", in the platform's request " + printable(id)
	}
	return text
}

// userOf picks out what names a user of Cloud Foundry or Kubernetes, and keeps all that another platform says.
func userOf(encoded string) string {
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
	var fields object
	if err != nil || json.Unmarshal(decoded, &fields) != nil {
		return "(unreadable)"
	}
	var names []string
	for _, key := range []string{"user_name", "username", "user_id", "uid"} {
		if name, _ := fields[key].(string); name != "" {
			names = append(names, name)
		}
	}
	return cmp.Or(strings.Join(names, " / "), strings.Join(strings.Fields(string(decoded)), " "))
}

// printable makes a platform's text one line of bounded length, with nothing that a terminal would obey.
func printable(text string) string {
	runes := []rune(strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text))
	if len(runes) > maxIDLength {
		return string(runes[:maxIDLength]) + "…"
	}
	return string(runes)
}
