package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/client"
)

type catalogCommand struct {
	Name string `arg:"" optional:"" name:"blueprint" complete:"blueprint" help:"Show this one's plans, parameters and resources."`
	formatting
	connection
}

func (c *catalogCommand) Run(ctx context.Context, s *session) error {
	all, err := client.Collect(s.Blueprints(ctx))
	if err != nil {
		return err
	}
	names := each(all, func(b *client.Blueprint) string { return b.Name })
	switch at := slices.Index(names, c.Name); {
	case at >= 0 && c.asText():
		return printBlueprint(s.out, all[at])
	case at >= 0:
		return s.out.data(c.Output, all[at].JSON())
	case c.Name != "":
		return fmt.Errorf("there is no blueprint %q; the catalog has %s", c.Name, enumerate(names))
	case !c.asText():
		return s.out.data(c.Output, items(all))
	}
	s.list("The catalog is empty.", []string{"NAME", "TITLE", "PLANS"}, each(all, func(b *client.Blueprint) []string {
		return []string{b.Name, b.Title, strings.Join(each(b.Plans, func(p client.BlueprintPlan) string { return p.Name }), ", ")}
	}))
	return nil
}

func printBlueprint(out printer, b *client.Blueprint) error {
	var schema struct {
		Required   []string
		Properties map[string]struct {
			Type, Default      any
			Title, Description string
		}
	}
	if err := json.Unmarshal(b.Parameters, &schema); err != nil {
		return err
	}
	out.table("", facts([][]string{{"Name", b.Name}, {"Title", b.Title}, {"Description", oneLine(b.Description)}, {"Version", b.Version}}))
	out.section("Plans", each(b.Plans, func(p client.BlueprintPlan) []string { return []string{p.Name, p.Title, oneLine(p.Description)} }))
	out.section("Parameters", each(slices.Sorted(maps.Keys(schema.Properties)), func(name string) []string {
		parameter, need := schema.Properties[name], ""
		if parameter.Default != nil {
			need = fmt.Sprint("default ", parameter.Default)
		} else if slices.Contains(schema.Required, name) {
			need = "required"
		}
		return []string{name, fmt.Sprint(parameter.Type), need, oneLine(cmp.Or(parameter.Description, parameter.Title))}
	}))
	out.section("Resources", each(b.Resources, func(r client.BlueprintResource) []string { return []string{r.Name, string(r.Kind)} }))
	return nil
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
