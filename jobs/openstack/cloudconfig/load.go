package cloudconfig

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// variablesCloud names the cloud that OS_* variables describe, unless OS_CLOUD_NAME does. It is the
// name in the dashboard's clouds.yaml, so that resources keep their cloud across a change of file.
const variablesCloud = "openstack"

// Sources is where clouds may be described.
type Sources struct {
	// Clouds names entries of clouds.yaml, the default first.
	Clouds []string
	// OpenRC is the path of an openrc script. It is read only if Clouds is empty.
	OpenRC string
	// Env is the environment, in the form of [os.Environ].
	Env []string
	// Dir is the working directory. Empty means that of the process.
	Dir string
	// Prompt, if not nil, is asked for a secret that no source holds. See [TerminalPrompt].
	Prompt func(question string) (string, error)
}

// Load returns the clouds named by Clouds, else the one named by OS_CLOUD, else the one that the
// openrc or the OS_* variables describe, else none. The variables fill only what the first cloud
// leaves out.
func Load(src Sources) ([]Config, error) {
	m := newMachine(src)
	names := slices.DeleteFunc(slices.Clone(src.Clouds), func(name string) bool { return name == "" })
	variables, origin := fromVariables(m.env), "OS_* variables"
	fromScript := len(names) == 0 && src.OpenRC != ""
	if fromScript {
		var err error
		if variables, err = m.readOpenRC(src.OpenRC); err != nil {
			return nil, err
		}
		origin = m.path(src.OpenRC)
	}
	if name := variables["cloud"].text; len(names) == 0 && name != "" {
		names = []string{name}
	}
	if len(names) > 0 {
		return m.loadEntries(names, variables)
	}
	if !fromScript && !variables.hasAny("auth_url", "username", "user_id", "application_credential_id", "application_credential_name") {
		return []Config{}, nil
	}
	name := cmp.Or(variables["cloud_name"].text, variablesCloud)
	cfg, err := m.build(entry{name: name, origin: origin, settings: variables, variables: true})
	if err != nil {
		return nil, err
	}
	return []Config{cfg}, nil
}

// Parse reads one entry of a clouds.yaml that stands alone: no variable or companion file counts.
func Parse(cloudsYAML []byte, name string) (Config, error) {
	doc, err := parseDocument("clouds.yaml", cloudsYAML)
	if err != nil {
		return Config{}, err
	}
	e, err := (&files{clouds: doc}).entry(name)
	if err != nil {
		return Config{}, err
	}
	return machine{}.build(e)
}

func (m machine) loadEntries(names []string, variables settings) ([]Config, error) {
	found, err := m.findFiles(variables)
	if err != nil {
		return nil, err
	}
	var configs []Config
	for i, name := range names {
		if slices.Index(names, name) < i {
			continue
		}
		e, err := found.entry(name)
		if err != nil {
			return nil, err
		}
		if i == 0 {
			e.fill(variables)
		}
		cfg, err := m.build(e)
		if err != nil {
			return nil, err
		}
		configs = append(configs, cfg)
	}
	return configs, nil
}

// machine is what surrounds the files.
type machine struct {
	env    map[string]string
	dir    string
	prompt func(question string) (string, error)
}

func newMachine(src Sources) machine {
	m := machine{env: map[string]string{}, dir: src.Dir, prompt: src.Prompt}
	for _, pair := range src.Env {
		name, text, _ := strings.Cut(pair, "=")
		m.env[name] = text
	}
	return m
}

func (m machine) home() string { return cmp.Or(m.env["HOME"], m.env["USERPROFILE"]) }

// path resolves ~ and the working directory.
func (m machine) path(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok && m.home() != "" {
		return filepath.Join(m.home(), rest)
	}
	if name == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(m.dir, name)
}

func position(path string, line int) string { return fmt.Sprintf("%s:%d", path, line) }
