package server

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"

	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/jobs/openstack/cloudconfig"
)

// checkAdvice is the next step after a failure.
func checkAdvice(cfg cloudconfig.Config, e *openstack.Error) string {
	address := "auth_url"
	if e.Service != "" {
		address = fmt.Sprintf("interface, or set %s_endpoint_override", e.Service)
	}
	if advice := connectionAdvice(e, address); advice != "" {
		return advice
	}
	switch {
	case e.Class == openstack.Credentials && e.Service != "":
		return e.Service.Product() + " turns away a fresh token. If an application credential has access rules, lift them; else tell the cloud's operator."
	case e.Class == openstack.Credentials && e.Status == 0:
		return "Correct that in " + cfg.Source + "."
	case e.Class == openstack.Credentials:
		return map[cloudconfig.Method]string{
			cloudconfig.Password:              "Check the password, the user and the project, their domains, and that the user has a role in the project.",
			cloudconfig.Token:                 "Tokens expire within hours. Use a password or an application credential.",
			cloudconfig.ApplicationCredential: "Check its ID and secret. If it has expired or was deleted, make a new one.",
		}[cfg.Auth.Method]
	case e.Status == http.StatusTooManyRequests || e.Status >= http.StatusInternalServerError:
		return "The cloud is busy or failing. Try again; if it lasts, tell its operator."
	case e.Class == openstack.Refused:
		return "Check the user's roles in the project, or ask the cloud's operator."
	default:
		return "Check that this machine can reach that address and that it is the right one. If not, change " + address + "."
	}
}

// connectionAdvice covers the failures of DNS and TLS, and returns "" for any other.
func connectionAdvice(err error, address string) string {
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return "Set cacert (or OS_CACERT) to the PEM file of the authority that signed the cloud's certificate."
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "Check this machine's clock, and that the certificate is for that host. If not, change " + address + "."
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return "Check this machine's DNS. If the host is wrong, change " + address + "."
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "remote error" {
		return "If the cloud asks for a client certificate, set cert and key (or OS_CERT and OS_KEY) to one that it trusts."
	}
	if errors.Is(err, http.ErrSchemeMismatch) {
		return "That address speaks plain HTTP: change " + address + "."
	}
	return ""
}
