// Package authfile writes an application credential as the files that OpenStack's clients read.
package authfile

import (
	"encoding/json"
	"fmt"
	"strings"
)

// Format is a sort of file.
type Format string

// The formats.
const (
	CloudsYAML Format = "clouds.yaml"
	OpenRC     Format = "openrc"
)

// Formats lists them.
var Formats = []Format{CloudsYAML, OpenRC}

// File is a download.
type File struct {
	Name, ContentType string
	Content           []byte
}

// Disposition is the header that has a browser save it.
func (f *File) Disposition() string { return fmt.Sprintf("attachment; filename=%q", f.Name) }

// Fits reports whether a credential's fields are those of an application credential.
func Fits(fields map[string]string) bool { return fields["application_credential_id"] != "" }

// Write returns the file for the resource of this name.
func Write(format Format, name string, fields map[string]string) *File {
	if format == OpenRC {
		return &File{name + "-openrc.sh", "text/plain; charset=utf-8", openRC(name, fields)}
	}
	return &File{"clouds.yaml", "application/yaml", cloudsYAML(name, fields)}
}

// Neither file names the project or the user: Keystone refuses an application credential that asks for a scope.
func cloudsYAML(name string, fields map[string]string) []byte {
	quote := func(text string) []byte {
		quoted, _ := json.Marshal(text) //nolint:errchkjson // a string always encodes
		return quoted
	}
	return fmt.Appendf(nil, `# Keep this file private. Use it with: openstack --os-cloud %s server list
clouds:
  %s:
    auth_type: %s
    auth:
      auth_url: %s
      application_credential_id: %s
      application_credential_secret: %s
    region_name: %s
    interface: "public"
    identity_api_version: "3"
`, name, quote(name), quote(fields["auth_type"]), quote(fields["auth_url"]),
		quote(fields["application_credential_id"]), quote(fields["application_credential_secret"]), quote(fields["region_name"]))
}

// unsets clears what another openrc may have left, and a client would take for a scope or another
// way to sign in. The settings of TLS stay.
const unsets = `unset OS_CLOUD OS_TOKEN OS_AUTH_TOKEN OS_AUTH_PLUGIN OS_AUTH_METHODS OS_ENDPOINT OS_ENDPOINT_TYPE
unset OS_USERNAME OS_USER_ID OS_USERID OS_PASSWORD OS_PASSCODE OS_APPLICATION_CREDENTIAL_NAME
unset OS_PROJECT_ID OS_PROJECT_NAME OS_TENANT_ID OS_TENANT_NAME OS_SYSTEM_SCOPE OS_TRUST_ID
unset OS_DOMAIN_ID OS_DOMAIN_NAME OS_DEFAULT_DOMAIN OS_DEFAULT_DOMAIN_ID OS_DEFAULT_DOMAIN_NAME
unset OS_USER_DOMAIN_ID OS_USER_DOMAIN_NAME OS_PROJECT_DOMAIN_ID OS_PROJECT_DOMAIN_NAME
`

func openRC(name string, fields map[string]string) []byte {
	script := fmt.Appendf(nil, "# Keep this file private. Use it with: . ./%s-openrc.sh\n%s", name, unsets)
	for _, key := range []string{"auth_type", "auth_url", "application_credential_id", "application_credential_secret", "region_name"} {
		script = fmt.Appendf(script, "export OS_%s='%s'\n", strings.ToUpper(key), strings.ReplaceAll(fields[key], "'", `'\''`))
	}
	return append(script, "export OS_INTERFACE='public'\nexport OS_IDENTITY_API_VERSION='3'\n"...)
}
