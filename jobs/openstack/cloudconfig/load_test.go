package cloudconfig

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const (
	keystone = "https://keystone.test/v3"
	secret   = "hunter2-x"
	// workEntry is a complete clouds.yaml. Tests append to its auth block, or to the entry.
	workEntry = `clouds:
  work:
    auth:
      auth_url: https://keystone.test/v3
      username: ada
      password: hunter2-x
      project_name: lab
`
)

// setup is a home folder that is also the working directory, and what Load is told.
type setup struct {
	files  map[string]string
	env    []string
	clouds []string
	openrc string
}

func (s setup) sources(t *testing.T) Sources {
	t.Helper()
	dir := t.TempDir()
	for name, content := range s.files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	env := []string{"HOME=" + dir}
	for _, pair := range s.env {
		env = append(env, strings.ReplaceAll(pair, "$HOME", dir))
	}
	return Sources{Clouds: s.clouds, OpenRC: s.openrc, Env: env, Dir: dir}
}

func (s setup) load(t *testing.T) Config {
	t.Helper()
	configs, err := Load(s.sources(t))
	if err != nil || len(configs) != 1 {
		t.Fatalf("Load = %v, %v; want one cloud", configs, err)
	}
	return configs[0]
}

func work(cloudsYAML string, env ...string) setup {
	return setup{files: map[string]string{"clouds.yaml": cloudsYAML}, clouds: []string{"work"}, env: env}
}

func (s setup) and(name, content string) setup {
	s.files[name] = content
	return s
}

func without(text, line string) string {
	var kept []string
	for l := range strings.Lines(text) {
		if !strings.Contains(l, line) {
			kept = append(kept, l)
		}
	}
	return strings.Join(kept, "")
}

// checkAuth compares got with what workEntry says, after a change.
func checkAuth(t *testing.T, got Auth, change func(*Auth)) {
	t.Helper()
	want := Auth{
		URL: keystone, Method: Password, Secret: NewSecret(secret),
		User: Ref{Name: "ada"}, UserDomain: Ref{ID: "default"}, Project: Ref{Name: "lab"}, ProjectDomain: Ref{ID: "default"},
	}
	if change != nil {
		change(&want)
	}
	if diff := cmp.Diff(want, got, cmp.Transformer("Reveal", Secret.Reveal)); diff != "" {
		t.Errorf("auth (-want +got):\n%s", diff)
	}
}

func password(text string) func(*Auth) { return func(a *Auth) { a.Secret = NewSecret(text) } }

func TestPrecedence(t *testing.T) {
	files := map[string]string{
		"clouds.yaml": workEntry + strings.Replace(without(workEntry, "clouds:"), "work", "home", 1),
		"rc":          workRC + "export OS_CLOUD_NAME=scripted\n",
		"pick":        "export OS_CLOUD=home\n",
	}
	variables := []string{"OS_AUTH_URL=" + keystone, "OS_USERNAME=ada", "OS_PASSWORD=" + secret}
	for name, tc := range map[string]struct {
		setup
		want []string
	}{
		"a file alone picks nothing":      {setup{}, nil},
		"nor do stray variables":          {setup{env: []string{"OS_REGION_NAME=a", "OS_PASSWORD=b", "OS_CLOUD="}}, nil},
		"variables":                       {setup{env: variables}, []string{"openstack"}},
		"an openrc before variables":      {setup{env: variables, openrc: "rc"}, []string{"scripted"}},
		"OS_CLOUD before an openrc":       {setup{env: []string{"OS_CLOUD=work"}, openrc: "rc"}, []string{"work"}},
		"an openrc that sets OS_CLOUD":    {setup{openrc: "pick"}, []string{"home"}},
		"names before all, each one once": {setup{env: []string{"OS_CLOUD=x"}, openrc: "rc", clouds: []string{"home", "work", "home"}}, []string{"home", "work"}},
	} {
		t.Run(name, func(t *testing.T) {
			tc.files = files
			configs, err := Load(tc.sources(t))
			var got []string
			for _, c := range configs {
				got = append(got, c.Name)
			}
			if err != nil || !cmp.Equal(got, tc.want) {
				t.Errorf("Load = %v, %v; want %v", got, err, tc.want)
			}
		})
	}
}

func TestFaults(t *testing.T) {
	second := work(workEntry+strings.Replace(without(without(workEntry, "clouds:"), "password"), "work", "home", 1), "OS_PASSWORD="+secret)
	second.clouds = []string{"work", "home"}
	for name, tc := range map[string]struct {
		setup
		says []string
	}{
		"no file":                {setup{clouds: []string{"work"}, env: []string{"OS_CLIENT_CONFIG_FILE=gone.yaml"}}, []string{`cloud "work"`, "gone.yaml"}},
		"another name":           {work(strings.Replace(workEntry, "work", "staging", 1)), []string{"clouds.yaml", "one of staging"}},
		"no clouds key":          {work(without(workEntry, "clouds:")), []string{`"clouds:"`}},
		"an empty entry":         {work("clouds:\n  work:\n"), []string{"clouds.yaml:2", "auth_url", "username", "password"}},
		"no password":            {work(without(workEntry, "password")), []string{"clouds.yaml:2", "secure.yaml", "OS_PASSWORD"}},
		"only the first is fed":  {second, []string{`"home" has no password`}},
		"password as a comment":  {work(strings.Replace(workEntry, secret, "#"+secret, 1)), []string{"clouds.yaml:6: password is empty", "quotes"}},
		"password as an alias":   {work(strings.Replace(workEntry, secret, "*"+secret, 1)), []string{"clouds.yaml:6", "quotes"}},
		"password as a tag":      {work(strings.Replace(workEntry, secret, "!"+secret, 1)), []string{"clouds.yaml:6: password", "quotes"}},
		"password as a mapping":  {work(strings.Replace(workEntry, secret, "{"+secret+"}", 1)), []string{"clouds.yaml:6: password", "quotes"}},
		"tabs":                   {work(workEntry + "\tregion_name: a\n"), []string{"clouds.yaml:8", "not tabs"}},
		"a no-break space":       {work(strings.Replace(workEntry, " ada", "\u00a0ada", 1)), []string{"clouds.yaml:5", "no-break space"}},
		"no scheme":              {work(strings.Replace(workEntry, "https://", "", 1)), []string{"clouds.yaml:4: auth_url", "https://"}},
		"a password in the URL":  {work(strings.Replace(workEntry, "//", "//ada:"+secret+"@", 1)), []string{"clouds.yaml:4: auth_url"}},
		"single sign-on":         {work(workEntry + "    auth_type: v3oidcpassword\n"), []string{"clouds.yaml:8: auth_type", "v3oidcpassword", "application credential"}},
		"system scope":           {work(without(workEntry, "project") + "      system_scope: all\n"), []string{"clouds.yaml:7: system_scope", "project"}},
		"a mistyped interface":   {work(workEntry + "    interface: pubic\n"), []string{"clouds.yaml:8: interface", "public, internal or admin"}},
		"a missing CA":           {work(workEntry + "    cacert: ca.pem\n"), []string{"clouds.yaml:8: cacert", "ca.pem"}},
		"an unknown profile":     {work(without(workEntry, "auth_url") + "    profile: acme\n"), []string{"clouds.yaml:7: profile", "auth_url"}},
		"a nameless region":      {work(workEntry + "    regions:\n    - values: {}\n"), []string{"clouds.yaml:9", "name"}},
		"half the variables":     {setup{env: []string{"OS_USERNAME=ada"}}, []string{"OS_AUTH_URL", "OS_PASSWORD"}},
		"no openrc":              {setup{openrc: "gone"}, []string{"gone", "no such file"}},
		"YAML as an openrc":      {openrc(workEntry), []string{"sets no OS_*", "--cloud"}},
		"an open quote":          {openrc("export OS_USERNAME=ada\nexport OS_PASSWORD='" + secret + "\n"), []string{"rc:2", "quote"}},
		"a prompt":               {openrc(workRC + "read -s OS_PASSWORD\n"), []string{"rc:5: OS_PASSWORD is asked for", "environment"}},
		"a command":              {openrc(workRC + "export OS_PASSWORD=`echo " + secret + "`\n"), []string{"rc:5: OS_PASSWORD comes from a command"}},
		"an unknowable branch":   {openrc(workRC + "if ping -c1 a; then export OS_PROJECT_NAME=b; fi\n"), []string{"rc:5: OS_PROJECT_NAME", "condition"}},
		"a required variable":    {openrc(workRC + "export OS_PASSWORD=${PW:?}\n"), []string{"rc:5: OS_PASSWORD needs PW"}},
		"it sources itself":      {openrc(workRC + ". ./rc\n"), []string{"nest"}},
		"a value that doubles":   {openrc(workRC + strings.Repeat("OS_PASSWORD=$OS_PASSWORD$OS_PASSWORD\n", 64)), []string{"longer than"}},
		"loops within the loops": {openrc(workRC + strings.Repeat("for a in 1 2 3 4 5 6 7 8 9; do ", 12) + ":" + strings.Repeat("; done", 12)), []string{"steps"}},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Load(tc.sources(t))
			if err == nil {
				t.Fatal("Load succeeded")
			}
			for _, want := range tc.says {
				if !strings.Contains(err.Error(), want) {
					t.Errorf("the error lacks %q: %v", want, err)
				}
			}
			if strings.Contains(err.Error(), secret) {
				t.Errorf("the error holds the password: %v", err)
			}
		})
	}
}

func TestPromptIsAskedOnlyForAMissingSecret(t *testing.T) {
	for name, tc := range map[string]struct {
		setup
		asked int
	}{
		"complete":         {work(workEntry), 0},
		"no password":      {work(without(workEntry, "password")), 1},
		"an openrc's read": {openrc(workRC + "read -s OS_PASSWORD\n"), 1},
	} {
		t.Run(name, func(t *testing.T) {
			src, asked := tc.sources(t), 0
			src.Prompt = func(string) (string, error) { asked++; return secret, nil }
			configs, err := Load(src)
			if err != nil || asked != tc.asked {
				t.Fatalf("Load failed with %v after %d questions; want %d", err, asked, tc.asked)
			}
			checkAuth(t, configs[0].Auth, nil)
		})
	}
}

func TestConfigNeverPrintsItsSecret(t *testing.T) {
	cfg, err := Parse([]byte(workEntry), "work")
	if err != nil {
		t.Fatal(err)
	}
	checkAuth(t, cfg.Auth, nil)
	var out bytes.Buffer
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q"} {
		fmt.Fprintf(&out, verb+verb, cfg, struct{ unexported Config }{cfg})
	}
	slog.New(slog.NewTextHandler(&out, nil)).Info("", "config", cfg, "secret", cfg.Auth.Secret)
	slog.New(slog.NewJSONHandler(&out, nil)).Info("", "config", cfg)
	if err := json.NewEncoder(&out).Encode(cfg); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(out.String(), secret) {
		t.Errorf("the secret shows in:\n%s", &out)
	}
}
