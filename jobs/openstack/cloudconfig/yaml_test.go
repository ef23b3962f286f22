package cloudconfig

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/slipway-portal/slipway/models/infra"
)

func utf16(text string, order unicode.Endianness, bom unicode.BOMPolicy) string {
	encoded, _ := unicode.UTF16(order, bom).NewEncoder().String(text)
	return encoded
}

func TestCloudsYAML(t *testing.T) {
	stale := strings.Replace(workEntry, secret, "stale", 1)
	noPassword := without(workEntry, "password")
	at := func(name, content string, env ...string) setup {
		return setup{files: map[string]string{name: content}, clouds: []string{"work"}, env: env}
	}
	credential := "clouds:\n  work:\n    auth:\n      auth_url: " + keystone + "\n      application_credential_secret: " + secret + "\n"
	byID := func(a *Auth) {
		*a = Auth{URL: keystone, Method: ApplicationCredential, Secret: a.Secret, Credential: Ref{ID: "c1"}}
	}
	for name, tc := range map[string]struct {
		setup
		want func(*Auth)
	}{
		"yml in the home folder":  {at(".config/openstack/clouds.yml", workEntry), nil},
		"XDG_CONFIG_HOME":         {at("x/openstack/clouds.yaml", workEntry, "XDG_CONFIG_HOME=$HOME/x").and(".config/openstack/clouds.yaml", stale), nil},
		"the working directory":   {work(workEntry).and(".config/openstack/clouds.yaml", stale), nil},
		"a named file":            {at("a.yaml", workEntry, "OS_CLIENT_CONFIG_FILE=~/a.yaml").and("clouds.yaml", stale), nil},
		"a named file is missing": {work(workEntry, "OS_CLIENT_CONFIG_FILE=gone"), nil},
		"JSON": {at("clouds.json", "{\n\t\"clouds\":{\"work\":{\"auth\":{\"auth_url\":\"https:\\/\\/keystone.test/v3\","+
			"\n\t\t\"username\":\"ada\",\"password\":\"hunter2-x\",\"project_name\":\"lab\"}}}}"), nil},
		"secure.yaml wins":       {work(stale).and(".config/openstack/secure.yaml", "clouds: {work: {auth: {password: hunter2-x}}}"), nil},
		"a named secure file":    {work(noPassword, "OS_CLIENT_SECURE_FILE=s").and("s", "clouds: {work: {password: hunter2-x}}"), nil},
		"an empty secure.yaml":   {work(workEntry).and("secure.yaml", ""), nil},
		"a profile":              {work(without(workEntry, "auth_url")+"    profile: acme\n").and("clouds-public.yaml", "public-clouds: {acme: {region_name: keystone, auth: {username: x, auth_url: 'https://{region_name}.test/v3'}}}"), nil},
		"a needless profile":     {work(workEntry + "    profile: acme\n"), nil},
		"anchors":                {work("base: &a {auth_url: " + keystone + ", username: x}\nu: &u ada\nclouds:\n  work:\n    auth: &self\n      username: *u\n      <<: [*a, *self]\n      password: hunter2-x\n      project_name: lab\n"), nil},
		"a key given twice":      {work(stale + "      password: hunter2-x\n"), nil},
		"no auth block":          {work(without(workEntry, "auth:")), nil},
		"old and dashed names":   {work(strings.NewReplacer("project_name", "tenant-name", "auth_url", "auth-url").Replace(workEntry)), nil},
		"BOM and CRLF":           {work("\ufeff" + strings.ReplaceAll(workEntry, "\n", "\r\n")), nil},
		"UTF-16":                 {work(utf16(workEntry, unicode.LittleEndian, unicode.UseBOM)), nil},
		"UTF-16 with no mark":    {work(utf16(workEntry, unicode.BigEndian, unicode.IgnoreBOM)), nil},
		"Windows-1252":           {work(noPassword + "      password: caf\xe9\n"), password("café")},
		"digits":                 {work(noPassword + "      password: 00123\n"), password("00123")},
		"a password like a bool": {work(noPassword + "      password: No\n"), password("No")},
		"spaces and braces":      {work(noPassword + "      password: ' {a} '\n"), password(" {a} ")},
		"IDs win": {work(workEntry + "      project_id: 1e5\n      user_id: u1\n"), func(a *Auth) {
			*a = Auth{URL: keystone, Method: Password, Secret: a.Secret, User: Ref{ID: "u1"}, Project: Ref{ID: "1e5"}}
		}},
		"domain_name":               {work(workEntry + "      domain_name: corp\n"), func(a *Auth) { a.UserDomain, a.ProjectDomain = Ref{Name: "corp"}, Ref{Name: "corp"} }},
		"default_domain":            {work(workEntry + "      user_domain_name: ldap\n    default_domain: d1\n"), func(a *Auth) { a.UserDomain, a.ProjectDomain = Ref{Name: "ldap"}, Ref{ID: "d1"} }},
		"a domain's name as its ID": {work(workEntry + "    default_domain: Default\n"), nil},
		"a token":                   {work(noPassword + "      token: hunter2-x\n    auth_type: v3token\n"), func(a *Auth) { a.Method, a.User, a.UserDomain = Token, Ref{}, Ref{} }},
		"a credential by ID":        {work(credential + "      application_credential_id: c1\n      project_name: lab\n    auth_type: v3applicationcredential\n"), byID},
		"a credential by name": {work(credential + "      application_credential_name: portal\n      username: ada\n"), func(a *Auth) {
			a.Method, a.Credential, a.Project, a.ProjectDomain = ApplicationCredential, Ref{Name: "portal"}, Ref{}, Ref{}
		}},
		"variables fill a gap":     {work(noPassword+"      password:\n", "OS_PASSWORD=hunter2-x\r"), nil},
		"but override nothing":     {work(workEntry, "OS_PASSWORD=x", "OS_PROJECT_ID=x", "OS_TENANT_ID=x", "OS_USER_ID=x", "OS_AUTH_TYPE=token"), nil},
		"not even the auth method": {work(credential+"      application_credential_id: c1\n", "OS_PASSWORD=x", "OS_USERNAME=x"), byID},
	} {
		t.Run(name, func(t *testing.T) { checkAuth(t, tc.load(t).Auth, tc.want) })
	}
}

func TestRegions(t *testing.T) {
	for name, tc := range map[string]struct {
		setup
		first string
		all   []string
	}{
		"none":                     {work(workEntry), "", nil},
		"one":                      {work(workEntry+"    region_name: b\n", "OS_REGION_NAME=x"), "b", nil},
		"from the environment":     {work(workEntry, "OS_REGION_NAME=x"), "x", nil},
		"a list":                   {work(workEntry + "    regions: [a, {name: b}]\n"), "a", []string{"a", "b"}},
		"a list with a default":    {work(workEntry + "    regions: [a, b]\n    region_name: b\n"), "b", []string{"b", "a"}},
		"commas":                   {work(workEntry + "    region_name: a,b\n"), "a", []string{"a", "b"}},
		"a variable picks":         {work(workEntry+"    regions: [a, b]\n", "OS_REGION_NAME=b"), "b", []string{"b", "a"}},
		"a stale one adds nothing": {work(workEntry+"    regions: [a, b]\n", "OS_REGION_NAME=x"), "a", []string{"a", "b"}},
	} {
		t.Run(name, func(t *testing.T) {
			if cfg := tc.load(t); cfg.Region != tc.first || !cmp.Equal(cfg.Regions, tc.all) {
				t.Errorf("regions = %q of %q; want %q of %q", cfg.Region, cfg.Regions, tc.first, tc.all)
			}
		})
	}
}

func TestEndpoints(t *testing.T) {
	cfg := work(workEntry+`    endpoint_type: internalURL
    image_interface: [admin, public]
    block_storage_endpoint_override: https://{region_name}.test/v3/%(project_id)s
    regions:
    - a
    - name: b
      values: {interface: public, image_region_name: a}
`, "OS_INTERFACE=admin", "OS_NETWORK_ENDPOINT_OVERRIDE=https://neutron.test").load(t)
	internal, public := []string{"internal"}, []string{"public"}
	for _, tc := range []struct {
		region  string
		service infra.Service
		want    Endpoint
	}{
		{"a", infra.Compute, Endpoint{Interfaces: internal, Region: "a"}},
		{"a", infra.Networking, Endpoint{Interfaces: internal, Region: "a", Override: "https://neutron.test"}},
		{"b", infra.Storage, Endpoint{Interfaces: public, Region: "b", Override: "https://b.test/v3/%(project_id)s"}},
		{"b", infra.Images, Endpoint{Interfaces: []string{"admin", "public"}, Region: "a"}},
	} {
		if diff := cmp.Diff(tc.want, cfg.Endpoint(tc.region, tc.service)); diff != "" {
			t.Errorf("%s in %s (-want +got):\n%s", tc.service, tc.region, diff)
		}
	}
}

func TestVerification(t *testing.T) {
	for name, tc := range map[string]struct {
		setup
		want TLS
	}{
		"verify: no":                   {work(workEntry + "    verify: no\n    cacert: gone.pem\n"), TLS{Insecure: true}},
		"OS_INSECURE":                  {work(workEntry, "OS_INSECURE=True"), TLS{Insecure: true}},
		"the entry insists":            {work(workEntry+"    verify: true\n", "OS_INSECURE=true"), TLS{}},
		"plain HTTP needs no CA there": {work(strings.Replace(workEntry, "https", "http", 1) + "    cacert: gone.pem\n"), TLS{}},
	} {
		t.Run(name, func(t *testing.T) {
			if got := tc.load(t).TLS; got != tc.want {
				t.Errorf("TLS = %+v; want %+v", got, tc.want)
			}
		})
	}
}
