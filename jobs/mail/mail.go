// Package mail words Slipway's mails, and hands them to an SMTP server.
package mail

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	netmail "net/mail"
	"strconv"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"

	"github.com/slipway-portal/slipway/models/infra"
)

const timeout = 30 * time.Second

// Security is how the connection to the server is protected.
type Security string

// The ways. Neither of the first two falls back to the third.
const (
	StartTLS Security = "starttls"
	TLS      Security = "tls"
	Plain    Security = "none"
)

// Sender is a mail server, and who Slipway is to it.
type Sender struct {
	Host     string
	Port     int
	Security Security
	// Roots is nil for the system's authorities.
	Roots    *x509.CertPool
	User     string
	Password infra.Secret
	From     *netmail.Address
	// PortalURL is what links start with.
	PortalURL string
}

// Address is the server's host and port.
func (s *Sender) Address() string { return net.JoinHostPort(s.Host, strconv.Itoa(s.Port)) }

// Message is a mail in plain text.
type Message struct {
	// ID is the part of its Message-ID before the @.
	ID                string
	Date              time.Time
	To, Subject, Body string
}

// Error is why a message was not taken. It never holds the password.
type Error struct {
	Text string
	// Final is set if it is this very message or recipient that was refused, and for good.
	Final bool
}

func (e *Error) Error() string { return e.Text }

// Send returns nil once the server has taken the message, and else an *Error.
func (s *Sender) Send(ctx context.Context, message Message) error {
	msg, err := s.encode(message)
	if err != nil {
		return &Error{oneLine(err.Error(), 500), true}
	}
	ctx, hangUp := context.WithTimeout(ctx, timeout)
	defer hangUp()
	client, err := s.client(ctx)
	if err == nil {
		err = client.DialAndSendWithContext(ctx, msg)
	}
	if err == nil || msg.IsDelivered() { // a failure to say goodbye must not send it twice
		return nil
	}
	text, _, _ := strings.Cut(err.Error(), ", affected ") // the rest repeats the recipient and the ID
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		text = "the mail server did not finish within " + timeout.String()
	} else if s.Password != "" {
		text = strings.ReplaceAll(text, s.Password.Reveal(), s.Password.String())
	}
	refusal, refused := errors.AsType[*gomail.SendError](err)
	final := refused && refusal.ErrorCode() >= 500 && (refusal.Reason == gomail.ErrSMTPRcptTo || refusal.Reason == gomail.ErrSMTPDataClose)
	return &Error{oneLine(text, 500), final}
}

func (s *Sender) encode(message Message) (*gomail.Msg, error) {
	msg := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	msg.FromMailAddress(s.From)
	msg.Subject(oneLine(message.Subject, 150))
	msg.SetMessageIDWithValue(message.ID + s.From.Address[strings.LastIndex(s.From.Address, "@"):])
	msg.SetDateWithValue(message.Date)
	msg.SetGenHeader("Auto-Submitted", "auto-generated") // so that nobody's absence is answered to it
	msg.SetBodyString(gomail.TypeTextPlain, message.Body)
	return msg, msg.To(message.To)
}

// client makes one whose connection ends with ctx. By itself, the library leaves it open after a failed sign-in.
func (s *Sender) client(ctx context.Context) (*gomail.Client, error) {
	secure := &tls.Config{ServerName: s.Host, RootCAs: s.Roots, MinVersion: tls.VersionTLS12}
	dial := func(dialing context.Context, network, _ string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(dialing, network, s.Address())
		if err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, func() { _ = conn.Close() })
		if s.Security == TLS {
			return tls.Client(conn, secure), nil
		}
		return conn, nil
	}
	options := []gomail.Option{
		gomail.WithTimeout(timeout), gomail.WithDialContextFunc(dial), gomail.WithTLSConfig(secure), gomail.WithoutNoop(),
	}
	if s.Security != StartTLS {
		options = append(options, gomail.WithTLSPolicy(gomail.NoTLS))
	}
	if s.User != "" {
		options = append(options, gomail.WithUsername(s.User), gomail.WithPassword(s.Password.Reveal()),
			gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlain, gomail.SMTPAuthLogin))
	}
	return gomail.NewClient(s.Host, options...)
}
