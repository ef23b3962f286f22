package cloudconfig

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// entry is all that is said about one cloud.
type entry struct {
	name, origin string
	settings     settings
	regions      []region
	// variables is whether it is made of OS_* variables, rather than read from clouds.yaml.
	variables bool
	// fallback holds the variables that fill what it leaves out, if any do.
	fallback settings
}

// region is an item of a regions list, with the settings that hold only there.
type region struct {
	name   string
	values settings
}

// entry merges a cloud's profile, its entry in clouds.yaml and its entry in secure.yaml.
func (f *files) entry(name string) (entry, error) {
	e := entry{name: name}
	for _, doc := range []*document{f.clouds, f.secure} {
		if found, ok := doc.section("clouds")[name]; ok {
			e.origin = cmp.Or(e.origin, position(doc.path, found.line))
			if err := e.add(doc, found.node); err != nil {
				return entry{}, err
			}
		}
	}
	if e.origin == "" {
		return entry{}, f.notFound(name)
	}

	profile := cmp.Or(e.settings["profile"], e.settings["cloud"])
	found, ok := f.public.section("public-clouds")[profile.text]
	if !ok {
		if profile.text != "" && !e.settings.hasAny("auth_url") {
			return entry{}, profile.errorf("%q is in no clouds-public.yaml, and Slipway has no profiles built in: "+
				"add the provider's auth_url to the entry", profile.text)
		}
		return e, nil
	}
	var base entry
	if err := base.add(f.public, found.node); err != nil {
		return entry{}, err
	}
	if len(e.regions) == 0 && !e.settings.hasAny("region_name") {
		e.regions = base.regions
	}
	e.settings = base.settings.with(e.settings)
	return e, nil
}

func (d *document) section(name string) map[string]field {
	if d == nil {
		return nil
	}
	return fields(fields(d.root)[name].node)
}

// add lays one file's part over the entry.
func (e *entry) add(doc *document, n *yaml.Node) error {
	e.settings = e.settings.with(doc.settings(n))
	var regions []region
	for _, item := range items(fields(n)["regions"].node) {
		r := region{name: item.Value}
		if parts := fields(item); parts["name"].node != nil {
			r = region{name: parts["name"].node.Value, values: doc.settings(parts["values"].node)}
		}
		if r.name == "" {
			return fmt.Errorf("%s: an item of regions has no name: give each a name, and values if it needs any", position(doc.path, item.Line))
		}
		regions = append(regions, r)
	}
	if len(regions) > 0 {
		e.regions = regions
	}
	return nil
}

// fill lets variables stand in for what the entry leaves out. They may pick one of its regions,
// but not add to them.
func (e *entry) fill(variables settings) {
	e.fallback = maps.Clone(variables)
	picked := variables["region_name"].text
	if len(e.regions) > 0 && !slices.ContainsFunc(e.regions, func(r region) bool { return r.name == picked }) {
		delete(e.fallback, "region_name")
	}
}

// in returns the settings that hold in a region.
func (e *entry) in(name string) settings {
	s := e.settings
	for _, r := range e.regions {
		if r.name == name {
			s = s.with(r.values)
		}
	}
	if e.fallback != nil {
		s = s.filledFrom(e.fallback)
	}
	return s
}

func (f *files) notFound(name string) error {
	var skipped string
	if len(f.skipped) > 0 {
		skipped = " (not read: " + strings.Join(f.skipped, "; ") + ")"
	}
	if f.clouds == nil {
		return fmt.Errorf("cloud %q: there is no clouds.yaml in %s%s: put it in one of them, or name it in OS_CLIENT_CONFIG_FILE",
			name, strings.Join(f.searched, ", "), skipped)
	}
	names := slices.Sorted(maps.Keys(f.clouds.section("clouds")))
	if len(names) == 0 {
		return fmt.Errorf("%s: there is no cloud %q, nor any other%s: entries go under a top-level \"clouds:\", indented", f.clouds.path, name, skipped)
	}
	return fmt.Errorf("%s: there is no cloud %q%s: choose one of %s", f.clouds.path, name, skipped, strings.Join(names, ", "))
}
