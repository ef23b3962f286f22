package cli

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/slipway-portal/slipway/client"
	"github.com/slipway-portal/slipway/models/spec"
)

// lookupTime is how long a press of Tab may wait for the portal.
const lookupTime = 2 * time.Second

// completeCommand prints what the last of its words could become.
type completeCommand struct {
	Words []string `arg:"" optional:""`
}

func (c *completeCommand) Run(ctx context.Context, parser *kong.Context) error {
	if len(c.Words) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTime)
	defer cancel()
	typed, current := c.Words[:len(c.Words)-1], c.Words[len(c.Words)-1]
	for _, candidate := range readLine(parser.Model.Node, typed).candidates(ctx, current) {
		if strings.HasPrefix(candidate, current) {
			printer{os.Stdout}.line("%s", candidate)
		}
	}
	return nil
}

// partialLine is where some words have led in the grammar.
type partialLine struct {
	command   *kong.Node
	arguments int
	// open is a flag whose value comes next.
	open   *kong.Flag
	values map[string]string
}

func readLine(root *kong.Node, words []string) *partialLine {
	line := &partialLine{command: root, values: map[string]string{}}
	for _, word := range words {
		name, value, joined := strings.Cut(word, "=")
		child := slices.IndexFunc(line.command.Children, func(n *kong.Node) bool { return n.Name == word })
		switch flag := line.flag(name); {
		case line.open != nil:
			line.values[line.open.Name], line.open = word, nil
		case flag != nil && joined:
			line.values[flag.Name] = value
		case flag != nil && !flag.IsBool():
			line.open = flag
		case child >= 0:
			line.command = line.command.Children[child]
		case flag == nil:
			line.arguments++
		}
	}
	return line
}

func (l *partialLine) flags() []*kong.Flag {
	command := l.command
	if command.DefaultCmd != nil {
		command = command.DefaultCmd
	}
	return slices.Concat(command.AllFlags(true)...)
}

func (l *partialLine) flag(word string) *kong.Flag {
	for _, flag := range l.flags() {
		if word == "--"+flag.Name || flag.Short != 0 && word == "-"+string(flag.Short) {
			return flag
		}
	}
	return nil
}

func (l *partialLine) candidates(ctx context.Context, current string) (words []string) {
	name, _, joined := strings.Cut(current, "=")
	switch positional := l.command.Positional; {
	case l.open != nil:
		return l.choices(ctx, l.open.Value)
	case joined && l.flag(name) != nil:
		return each(l.choices(ctx, l.flag(name).Value), func(choice string) string { return name + "=" + choice })
	case strings.HasPrefix(current, "-"):
		return each(l.flags(), func(flag *kong.Flag) string { return "--" + flag.Name })
	case l.arguments < len(positional):
		return l.choices(ctx, positional[l.arguments])
	case len(positional) > 0 && positional[len(positional)-1].IsSlice():
		return l.choices(ctx, positional[len(positional)-1])
	}
	for _, child := range l.command.Children {
		if !child.Hidden {
			words = append(words, child.Name)
		}
	}
	return words
}

// choices go by a value's enum tag, or else its complete tag.
func (l *partialLine) choices(ctx context.Context, value *kong.Value) []string {
	switch sort := value.Tag.Get("complete"); {
	case value.Enum != "":
		return value.EnumSlice()
	case sort == "kind":
		return each(spec.Kinds(), func(kind spec.Kind) string { return string(kind) })
	case sort == "resource,action": // an action ends the names, or stands alone after a label
		names, _ := l.lookUp(ctx, "resource")
		if l.values["label"] != "" {
			names = nil
		} else if l.arguments == 0 {
			return names
		}
		return append(names, slices.Sorted(maps.Keys(actions))...)
	case sort != "":
		names, _ := l.lookUp(ctx, sort) // a shell has no place for an error
		return names
	}
	return nil
}

// lookUp asks the portal that the line would go to for the names of a sort: resource, blueprint or team.
func (l *partialLine) lookUp(ctx context.Context, sort string) ([]string, error) {
	setting := func(name string) string {
		return cmp.Or(l.values[name], os.Getenv("SLIPWAY_"+strings.ToUpper(name)))
	}
	s, err := (&connection{URL: setting("url"), Token: setting("token"), Team: setting("team")}).ProvideSession()
	if err != nil {
		return nil, err
	}
	switch sort {
	case "team":
		return s.teamNames(ctx)
	case "blueprint":
		blueprints, err := client.Collect(s.Blueprints(ctx))
		return each(blueprints, func(b *client.Blueprint) string { return b.Name }), err
	}
	team, err := s.team(ctx)
	if err != nil {
		return nil, err
	}
	resources, err := client.Collect(team.Resources(ctx, client.ResourceFilter{}))
	return each(resources, func(r *client.Resource) string { return r.Name }), err
}
