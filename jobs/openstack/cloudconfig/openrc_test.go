package cloudconfig

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// workRC says what workEntry says.
const workRC = `export OS_AUTH_URL=https://keystone.test/v3
export OS_USERNAME="ada"
export OS_PASSWORD='hunter2-x'
export OS_PROJECT_NAME=lab
`

func openrc(script string, env ...string) setup {
	return setup{files: map[string]string{"rc": script}, openrc: "rc", env: env}
}

func TestOpenRCValues(t *testing.T) {
	// Each line is appended to workRC, and leaves the password that bash would.
	for line, want := range map[string]string{
		`export OS_PASSWORD='a$b "c" \d #e'`:                                               `a$b "c" \d #e`,
		`export OS_PASSWORD="a\$b \"c\" \d 'e'" # mine`:                                    `a$b "c" \d 'e'`,
		`export OS_PASSWORD=a\ b\$c#d'it'\''s'`:                                            `a b$c#dit's`,
		`export OS_PASSWORD=$'a\'b\x41%s'`:                                                 `a'bA%s`,
		"export OS_PASSWORD=a\\\nb":                                                        "ab",
		`export "OS_PASSWORD=a=b"`:                                                         "a=b",
		`declare -x A=a OS_PASSWORD="b"`:                                                   "b",
		`A=a; OS_PASSWORD=$A-${OS_USERNAME}; export OS_PASSWORD`:                           "a-ada",
		`OS_PASSWORD+=y`:                                                                   "hunter2-xy",
		`OS_PASSWORD=x true`:                                                               secret,
		`E=; OS_PASSWORD=${A:-a}${E:-b}${E-c}${A:+d}${OS_USERNAME:+e}`:                     "abe",
		`: ${A:=a/}; OS_PASSWORD=${A%/}${OS_USERNAME#a}`:                                   "ada",
		`if [ -z "$A" ]; then OS_PASSWORD=a; else OS_PASSWORD=b; fi`:                       "a",
		`if [ "$A" = a ]; then :; elif test ! -f rc; then :; else A=c; fi; OS_PASSWORD=$A`: "c",
		`[[ -n $A || $OS_USERNAME == ada ]] && OS_PASSWORD=a || OS_PASSWORD=b`:             "a",
		`[ -z "${OS_PASSWORD+x}" ] && read -s OS_PASSWORD`:                                 secret,
		`f() { OS_PASSWORD=a; return; OS_PASSWORD=b; }; g() { OS_PASSWORD=c; }; f`:         "a",
		`for p in a b c; do [ $p = c ] && continue; OS_PASSWORD=$p; done`:                  "b",
		`(OS_PASSWORD=a); echo | OS_PASSWORD=b`:                                            secret,
		`if [ "${BASH_SOURCE[0]}" = "$0" ]; then exit 1; else OS_PASSWORD=a; fi`:           "a",
		`export PS1="$(whoami) $PS1" OS_UNUSED=$(date)`:                                    secret,
	} {
		t.Run(line, func(t *testing.T) { checkAuth(t, openrc(workRC+line+"\n").load(t).Auth, password(want)) })
	}
}

func TestOpenRCShapes(t *testing.T) {
	noPassword, given := without(workRC, "PASSWORD"), "OS_PASSWORD="+secret
	const stale = "OS_USER_DOMAIN_NAME=stale"
	for name, s := range map[string]setup{
		"no export":               openrc(strings.ReplaceAll(workRC, "export ", "")),
		"BOM and CRLF":            openrc("\ufeff" + strings.ReplaceAll(workRC, "\n", "\r\n")),
		"UTF-16":                  openrc(utf16(workRC, unicode.LittleEndian, unicode.UseBOM)),
		"a tenant":                openrc(strings.Replace(workRC, "PROJECT", "TENANT", 1)),
		"a sourced file":          openrc(noPassword+"source gone\n[ -r ~/pw ] && . ~/pw\n").and("pw", "export OS_PASSWORD=hunter2-x"),
		"an inherited password":   openrc(noPassword, given),
		"an answered prompt":      openrc(noPassword+"read -rsp 'Password: ' IN\n[ -z \"$IN\" ] && return 1\nexport OS_PASSWORD=$IN\n", given),
		"an answered command":     openrc("unset ${!OS_*}\n"+noPassword+"export OS_PASSWORD=$(pass show cloud)\n", given),
		"a stale project":         openrc(workRC, "OS_PROJECT_ID=stale", "OS_AUTH_TYPE=token"),
		"unset":                   openrc("unset -v OS_USER_DOMAIN_NAME\n"+workRC, stale),
		"unset if empty":          openrc(workRC+"export OS_USER_DOMAIN_NAME=\"\"\nif [ -z \"$OS_USER_DOMAIN_NAME\" ]; then unset OS_USER_DOMAIN_NAME; fi\n", stale),
		"a clearing loop":         openrc("for key in $( set | awk -F= '/^OS_/ {print $1}' ); do unset \"${key}\" ; done\n"+workRC, stale, "key=x", "OS_CLOUD=x"),
		"one with an exception":   openrc("ALL=$(env | grep OS_)\nfor p in $ALL; do if [ \"$p\" = OS_X ]; then continue; fi; unset $p; done\n"+workRC, stale),
		"one that reads its list": openrc("while read -r v; do unset $v; done < <(compgen -v OS_)\n"+workRC, stale),
	} {
		t.Run(name, func(t *testing.T) { checkAuth(t, s.load(t).Auth, nil) })
	}
}

func TestOpenRCIsNeverRun(t *testing.T) {
	trace := filepath.Join(t.TempDir(), "ran")
	script := strings.ReplaceAll("touch T\nA=$(touch T)\necho >T\neval 'touch T'\ncat <(touch T)\n", "T", trace)
	checkAuth(t, openrc(workRC+script).load(t).Auth, nil)
	if _, err := os.Stat(trace); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the script left a trace: %v", err)
	}
}
