package cloudconfig

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

// builder turns an entry into a Config, and gathers all its faults on the way.
type builder struct {
	machine
	entry entry
	// region and settings are those being read.
	region   string
	settings settings
	faults   []error
}

func (m machine) build(e entry) (Config, error) {
	b := &builder{machine: m, entry: e}
	cfg := Config{Name: e.name, Source: e.origin, Endpoints: map[string]map[infra.Service]Endpoint{}}
	b.enter("")
	cfg.Region, cfg.Regions = b.regions()
	for _, region := range append([]string{""}, cfg.Regions...) {
		b.enter(region)
		b.region = cmp.Or(region, cfg.Region)
		cfg.Endpoints[region] = b.endpoints()
	}
	b.enter(cfg.Region) // One sign-in serves all regions.
	cfg.Auth = b.auth()
	cfg.TLS = b.tls(cfg.Auth.URL)
	cfg.Auth.Secret = b.secret(cfg.Auth) // Last, so that nobody is asked in vain.
	if len(b.faults) > 0 {
		return Config{}, errors.Join(b.faults...)
	}
	return cfg, nil
}

func (b *builder) enter(region string) { b.region, b.settings = region, b.entry.in(region) }

// regions returns the default region, and all the regions if the entry lists them.
func (b *builder) regions() (first string, all []string) {
	all = splitList(b.text("region_name"))
	if len(all) == 1 && len(b.entry.regions) == 0 {
		return all[0], nil
	}
	for _, r := range b.entry.regions {
		if !slices.Contains(all, r.name) {
			all = append(all, r.name)
		}
	}
	return cmp.Or(all...), all
}

// fault notes an error, once: each region is read from much the same settings.
func (b *builder) fault(err error) {
	if !slices.ContainsFunc(b.faults, func(known error) bool { return known.Error() == err.Error() }) {
		b.faults = append(b.faults, err)
	}
}

// lookup returns the first of the keys that is given.
func (b *builder) lookup(keys ...string) value {
	for _, key := range keys {
		if v := b.settings[key]; b.settings.hasAny(key) {
			if v.flaw != "" {
				b.fault(v.errorf("%s", v.flaw))
			}
			v.text = strings.TrimSpace(v.text)
			return v
		}
	}
	return value{}
}

func (b *builder) text(keys ...string) string { return b.lookup(keys...).text }

// require notes that the first key must be added, unless one of them is given.
func (b *builder) require(keys ...string) {
	if b.settings.hasAny(keys...) {
		return
	}
	key, variable := keys[0], "OS_"+strings.ToUpper(keys[0])
	switch blank, ok := b.settings[key]; {
	case b.entry.variables:
		b.fault(fmt.Errorf("%s: %s is missing or empty: set it", b.entry.origin, variable))
	case ok && blank.field == key:
		b.fault(blank.errorf("is empty: fill it in, in quotes if it starts with # or &"))
	default:
		fix := "add it to the entry's auth block"
		if slices.Contains(secretKeys, key) {
			fix += ", here or in secure.yaml"
		}
		if b.entry.fallback != nil {
			fix += ", or set " + variable
		}
		b.fault(fmt.Errorf("%s: cloud %q has no %s: %s", b.entry.origin, b.entry.name, key, fix))
	}
}

var placeholder = regexp.MustCompile(`\{(\w+)\}`)

// address reads a URL, in which {region_name} and the like stand for other settings.
func (b *builder) address(keys ...string) string {
	v := b.lookup(keys...)
	if v.text == "" {
		return ""
	}
	text := placeholder.ReplaceAllStringFunc(v.text, func(match string) string {
		switch key := strings.Trim(match, "{}"); {
		case key == "region_name":
			return cmp.Or(b.region, match)
		case slices.Contains(secretKeys, key):
			return match
		default:
			return cmp.Or(b.text(key), match)
		}
	})
	// A catalog's %(project_id)s is no URL escape.
	u, err := url.Parse(strings.ReplaceAll(text, "%(", "("))
	switch {
	case placeholder.MatchString(text):
		b.fault(v.errorf("needs a value for %s: set it", placeholder.FindString(text)))
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https":
		b.fault(v.errorf("is not a web address: write it like https://cloud.example.com:5000/v3"))
	case u.User != nil:
		b.fault(v.errorf("holds a user name or password: take that out of the address"))
	}
	return text
}

func splitList(text string) []string {
	var list []string
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			list = append(list, item)
		}
	}
	return list
}
