package webhook

import (
	"crypto/tls"
	"errors"
	"net"
	"syscall"

	"github.com/slipway-portal/slipway/models/egress"
)

// explain says why there was no answer, in words of our own. The error's may hold the URL, an
// address inside the operator's network, or what some other sort of server said.
func explain(err error) string {
	if refused, ok := errors.AsType[*egress.RefusedError](err); ok {
		return "Nothing was sent: the URL " + refused.Error() + "."
	}
	var (
		lookup      *net.DNSError
		certificate *tls.CertificateVerificationError
		record      tls.RecordHeaderError
		network     net.Error
	)
	switch {
	case errors.As(err, &lookup):
		return "The URL's host name could not be resolved."
	case errors.As(err, &certificate):
		return "The receiver's TLS certificate has expired, is for another name, or is not from an authority that the portal trusts."
	case errors.As(err, &record):
		return "The receiver does not speak TLS on that port."
	case errors.As(err, &network) && network.Timeout():
		return "The receiver did not answer within " + timeout.String() + "."
	case errors.Is(err, syscall.ECONNREFUSED):
		return "The receiver refused the connection."
	case errors.Is(err, syscall.EHOSTUNREACH), errors.Is(err, syscall.ENETUNREACH):
		return "The portal has no route to the receiver."
	default:
		return "The connection ended without an HTTP answer."
	}
}
