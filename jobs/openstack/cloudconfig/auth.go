package cloudconfig

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// authTypes lists the values of auth_type that mean each method.
var authTypes = map[Method][]string{
	Password:              {"password", "v3password"},
	Token:                 {"token", "v3token"},
	ApplicationCredential: {"v3applicationcredential"},
}

var (
	secretKey  = map[Method]string{Password: "password", Token: "token", ApplicationCredential: "application_credential_secret"}
	secretKeys = []string{secretKey[Password], secretKey[Token], secretKey[ApplicationCredential]}
)

// impliedMethod tells the method from the credentials alone, or returns "".
func (s settings) impliedMethod() Method {
	switch {
	case s.hasAny("password"):
		return Password
	case s.hasAny("application_credential_id", "application_credential_name"):
		return ApplicationCredential
	case s.hasAny("token") && !s.hasAny("username", "user_id"):
		return Token
	default:
		return ""
	}
}

func (b *builder) method() Method {
	v := b.lookup("auth_type")
	if v.text == "" {
		return cmp.Or(b.settings.impliedMethod(), Password)
	}
	for method, names := range authTypes {
		if slices.Contains(names, strings.ToLower(v.text)) {
			return method
		}
	}
	b.fault(v.errorf("is %s, but Slipway signs in only by password, v3password, token or v3applicationcredential: "+
		"run \"openstack application credential create slipway\" and use that", v.text))
	return ""
}

// auth reads all but the secret.
func (b *builder) auth() Auth {
	b.require("auth_url")
	auth := Auth{URL: b.address("auth_url"), Method: b.method()}
	if auth.Method == ApplicationCredential {
		b.require("application_credential_id", "application_credential_name")
		auth.Credential = b.ref("application_credential_id", "application_credential_name")
	} else {
		auth.TrustID = b.text("trust_id")
		if auth.Project = b.ref("project_id", "project_name"); auth.Project.Name != "" {
			auth.ProjectDomain = b.domain("project_domain")
		}
		if scope := b.lookup("system_scope"); scope.text != "" && auth.Project == (Ref{}) {
			b.fault(scope.errorf("is set, but Slipway works in a project: name one in its place"))
		}
	}
	if auth.Method == Password || auth.Credential.Name != "" {
		b.require("username", "user_id")
		if auth.User = b.ref("user_id", "username"); auth.User.Name != "" {
			auth.UserDomain = b.domain("user_domain")
		}
	}
	return auth
}

// ref reads an ID, or failing that a name.
func (b *builder) ref(idKey, nameKey string) Ref {
	if id := b.text(idKey); id != "" {
		return Ref{ID: id}
	}
	return Ref{Name: b.text(nameKey)}
}

// domain falls back as the openstack command does, in the end on Keystone's default domain.
func (b *builder) domain(own string) Ref {
	for _, stem := range []string{own, "domain", "default_domain"} {
		ref := b.ref(stem+"_id", stem+"_name")
		if ref.ID == "Default" { // That is its name; people write it for its ID too.
			break
		}
		if ref != (Ref{}) {
			return ref
		}
	}
	return Ref{ID: "default"}
}

// secret reads the method's secret exactly as it was written, or asks for it.
func (b *builder) secret(auth Auth) Secret {
	key, ok := secretKey[auth.Method]
	if !ok {
		return Secret{}
	}
	text := b.settings[key].text
	if text == "" && b.prompt != nil && len(b.faults) == 0 {
		question := fmt.Sprintf("Secret of the %s for cloud %s: ", auth.Method, b.entry.name)
		if auth.Method == Password {
			question = fmt.Sprintf("Password of %s on cloud %s: ", auth.User, b.entry.name)
		}
		var err error
		if text, err = b.prompt(question); err != nil {
			b.fault(fmt.Errorf("asking for the %s: %w", auth.Method, err))
		}
	}
	if text == "" {
		b.lookup(key)
		b.require(key)
	}
	return NewSecret(text)
}
