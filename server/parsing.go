package server

import (
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"
	"go.yaml.in/yaml/v3"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// Parsing says how Commands is parsed. A flag wins over its variable, and that over the --config file.
func Parsing() []kong.Option {
	return []kong.Option{
		kong.Name("slipway"),
		kong.Description("A self-service portal for OpenStack."),
		kong.DefaultEnvars("SLIPWAY"),
		kong.TypeMapper(reflect.TypeFor[time.Duration](), kong.MapperFunc(decodeDuration)),
	}
}

func decodeDuration(ctx *kong.DecodeContext, target reflect.Value) error {
	var text string
	if err := ctx.Scan.PopValueInto("duration", &text); err != nil {
		return err
	}
	duration, err := spec.ParseDuration(text)
	target.SetInt(int64(duration))
	return err
}

// configFile is the path of a YAML file of settings.
type configFile string

// BeforeResolve is called by the parser, for the flag or its variable.
func (configFile) BeforeResolve(ctx *kong.Context, trace *kong.Path) error {
	path, _ := ctx.FlagValue(trace.Flag).(configFile)
	if path == "" {
		return nil
	}
	values, err := readConfig(string(path), ctx.Flags())
	if err != nil {
		return fmt.Errorf("--config: %w", err)
	}
	ctx.AddResolver(kong.ResolverFunc(func(_ *kong.Context, _ *kong.Path, flag *kong.Flag) (any, error) {
		if slices.ContainsFunc(flag.Envs, func(name string) bool { return os.Getenv(name) != "" }) {
			return nil, nil //nolint:nilnil // how a resolver passes
		}
		return values[flag.Name], nil
	}))
	return nil
}

// readConfig returns each setting as it would be typed after its flag.
func readConfig(path string, flags []*kong.Flag) (map[string]any, error) {
	text, err := os.ReadFile(path) //nolint:gosec // the operator's own path
	if err != nil {
		return nil, err
	}
	var file map[string]yaml.Node
	if err := yaml.Unmarshal(text, &file); err != nil {
		return nil, fmt.Errorf("%s must be YAML with one `setting: value` on each line: %w", path, err)
	}
	var names []string
	for _, flag := range flags {
		if flag.Name != "help" && flag.Name != "config" {
			names = append(names, flag.Name)
		}
	}
	values := map[string]any{}
	for _, key := range slices.Sorted(maps.Keys(file)) {
		node, name := file[key], strings.ReplaceAll(key, "_", "-")
		var one string
		var many []string
		switch {
		case !slices.Contains(names, name):
			return nil, fmt.Errorf("%s, line %d: there is no setting %q%s", path, node.Line, infra.Clip(key), infra.Suggest(name, names))
		case node.Tag == "!!null":
		case node.Decode(&one) == nil:
			values[name] = one
		case node.Decode(&many) == nil:
			values[name] = strings.Join(many, ",")
		default:
			return nil, fmt.Errorf("%s, line %d: %s must be a value or a list of values", path, node.Line, key)
		}
	}
	return values, nil
}
