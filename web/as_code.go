package web

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/intake/orderfile"
	"github.com/slipway-portal/slipway/web/address"
)

// asCode is a form's order, to be shown as a request file and as a call of the API.
type asCode struct {
	team  string
	order intake.Order
	// withheld names the secrets that were taken out of the order.
	withheld []string
	// unconfirmed is set while the order would destroy something, and the form does not allow that.
	unconfirmed bool
}

// confirming allows a replacement just when the form does.
func (c asCode) confirming(f *form, losses []string) asCode {
	c.order.AllowReplace = f.confirms(losses)
	c.unconfirmed = losses != nil && !c.order.AllowReplace
	return c
}

func (c asCode) guarded() bool {
	return slices.ContainsFunc(c.order.Items, func(item intake.Item) bool { return item.IfMatch != "" })
}

func (c asCode) yaml() (string, error) {
	text, err := orderfile.Write(c.order)
	for _, name := range slices.Backward(c.withheld) {
		text = "# The secret parameter " + name + " is left out. Add it under spec.parameters.\n" + text
	}
	return text, err
}

// curl holds the file in a here-document whose word is quoted, so that the shell expands nothing in it.
func (c asCode) curl(ctx context.Context) (string, error) {
	file, err := c.yaml()
	end := "EOF"
	for n := 2; strings.Contains(file, end); n++ {
		end = fmt.Sprint("EOF", n)
	}
	url := strings.ReplaceAll(address.URL(ctx, "/api/v1"+teamRoute(c.team, "requests")), "'", `'\''`)
	return fmt.Sprintf(`curl -sS --fail-with-body '%s' \
  -H "Authorization: Bearer $SLIPWAY_TOKEN" \
  -H 'Content-Type: application/yaml' \
  --data-binary @- <<'%s'
%s%s
`, url, end, file, end), err
}
