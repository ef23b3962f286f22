package cloudconfig

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"mvdan.cc/sh/v3/syntax"
)

// checkReading holds whatever was read to what its callers count on. `added` is what the fuzzer wrote.
func checkReading(t *testing.T, added string, cfg Config, err error) {
	t.Helper()
	if err != nil {
		if text := err.Error(); !utf8.ValidString(text) || strings.Contains(text, secret) && !strings.Contains(added, secret) {
			t.Errorf("not a refusal that can be shown: %q", text)
		}
		return
	}
	address, err := url.Parse(cfg.Auth.URL)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" || cfg.Auth.Method == "" || cfg.Auth.Secret.Reveal() == "" {
		t.Errorf("nobody can sign in with %+v", cfg.Auth)
	}
}

func FuzzOpenRC(f *testing.F) {
	for _, seed := range []string{
		`export OS_PASSWORD="a\$b" OS_REGION_NAME=${A:-one}`, `f() { f; f; }; f`, `unset ${!OS_*}`, `OS_AUTH_URL=$(which)`, `echo "`,
		`for p in a b; do [ $p = b ] && continue; OS_USERNAME+=${p%a}; done`, `if [[ -z $A || $A == b ]]; then read -rs OS_TOKEN; fi`,
		`case $A in a) declare -x OS_INTERFACE=$'\x41';; esac`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, added string) {
		if strings.Contains(added, "source") || strings.Contains(added, ".") || strings.Contains(added, "CERT") {
			t.Skip("it might read one of this machine's files")
		}
		configs, err := Load(openrc(workRC + added).sources(t))
		if (err == nil) != (len(configs) == 1) {
			t.Fatalf("got %v, %v", configs, err)
		}
		if err != nil && strings.Contains(added, "PASSWORD") {
			return // it may have copied the password into a setting that refusals quote
		}
		checkReading(t, added, append(configs, Config{})[0], err)
	})
}

func FuzzCloudsYAML(f *testing.F) {
	for _, seed := range []string{
		"", "    regions: [one, {name: two, values: {interface: internal}}]\n", "    auth_type: v3token\n", "\tverify: no\n", "    interface: \"",
		"  other: &o {auth: {<<: [*o]}}\n  work: {<<: *o}\n", "    compute_endpoint_override: http://nova.test\n", "    profile: é\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, added string) {
		if strings.Contains(added, "cert") {
			t.Skip("it might read one of this machine's files")
		}
		text := workEntry + added
		cfg, err := Parse([]byte(text), "work")
		checkReading(t, added, cfg, err)
		if !utf8.ValidString(text) || strings.Contains(text, "\r") {
			return
		}
		again, againErr := Parse([]byte(utf16(strings.ReplaceAll(text, "\n", "\r\n"), unicode.LittleEndian, unicode.UseBOM)), "work")
		if (err == nil) != (againErr == nil) || fmt.Sprint(cfg) != fmt.Sprint(again) || cfg.Auth.Secret.Reveal() != again.Auth.Secret.Reveal() {
			t.Errorf("it is %v, %v; and as Windows saves it %v, %v", cfg, err, again, againErr)
		}
	})
}

func FuzzAQuotedPasswordIsReadAsItIs(f *testing.F) {
	for _, seed := range []string{"007", "1e5", "null", `a'b"c\d$e`, " é\t#", "a\nb", "%s{x}", "😀/"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, password string) {
		forShell, err := syntax.Quote(password, syntax.LangBash)
		forJSON, _ := json.Marshal(password)
		if err != nil || strings.TrimSpace(password) == "" || !utf8.ValidString(password) {
			t.Skip()
		}
		for file, s := range map[string]setup{
			"an openrc": openrc(workRC + "export OS_PASSWORD=" + forShell + "\n"),
			"JSON": work(`{"clouds": {"work": {"auth": {"auth_url": "` + keystone + `", "username": "ada", "project_name": "lab", "password": ` +
				string(forJSON) + `}}}}`),
		} {
			if got := s.load(t).Auth.Secret.Reveal(); got != password {
				t.Errorf("from %s, got %q", file, got)
			}
		}
	})
}
