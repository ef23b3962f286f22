package server

import (
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	netmail "net/mail"
	"net/netip"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/jobs/mail"
	"github.com/slipway-portal/slipway/models/egress"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// TellingSettings are the settings of mail, webhooks and the audit log.
type TellingSettings struct {
	SMTPServer   string   `name:"smtp-server" placeholder:"HOST:PORT" help:"The mail server. Without one, no mail is sent."`
	SMTPTLS      string   `name:"smtp-tls" placeholder:"MODE" help:"starttls, tls or none. The default is tls on port 465, none on loopback, and else starttls."`
	SMTPCA       string   `name:"smtp-ca" placeholder:"FILE" help:"PEM certificates to trust for the mail server, in place of the system's."`
	SMTPUser     string   `name:"smtp-user" placeholder:"NAME" help:"Whom to sign in to the mail server as."`
	SMTPPassword string   `name:"smtp-password" placeholder:"PASSWORD" help:"That user's password."`
	MailFrom     string   `placeholder:"ADDRESS" help:"The sender of mail, such as \"Slipway <slipway@example.org>\"."`
	WebhookAllow []string `placeholder:"CIDR" help:"Loopback, private or link-local ranges that webhooks may be sent to."`
	KeepHistory  string   `default:"400d" placeholder:"400d" help:"How long the audit log, ended requests, deleted resources and past use are kept; 0 is for ever."`

	// mail is nil if there is no server.
	mail        *mail.Sender
	egress      egress.Guard
	keepHistory time.Duration
}

func (t *TellingSettings) read() (err error) {
	errs := []error{t.readMail()}
	if t.egress, err = egress.Parse(t.WebhookAllow); err != nil {
		errs = append(errs, fmt.Errorf("--webhook-allow: %w", err))
	}
	if text := strings.TrimSpace(t.KeepHistory); text != "" && text != "0" {
		// A day, so that "6m" for six months does not wipe the log.
		if t.keepHistory, err = spec.ParseDuration(text); err != nil || t.keepHistory < 24*time.Hour {
			errs = append(errs, fmt.Errorf("--keep-history: must be at least a day, such as 90d, or 0 for ever, and not %q", text))
		}
	}
	return errors.Join(errs...)
}

func (t *TellingSettings) readMail() error {
	if t.SMTPServer == "" {
		if t.SMTPTLS+t.SMTPCA+t.SMTPUser+t.SMTPPassword+t.MailFrom != "" {
			return errors.New("--smtp-server: is needed with the other settings of mail")
		}
		return nil
	}
	var errs []error
	// Neither is quoted in an error: a URL that was given by mistake may hold the password.
	host, portText, _ := net.SplitHostPort(t.SMTPServer)
	port, err := strconv.ParseUint(portText, 10, 16)
	if err != nil || port == 0 || host == "" || strings.ContainsAny(host, "/@ ") {
		errs = append(errs, errors.New("--smtp-server: must be a host and a port, such as mail.example.org:587"))
	}
	password := infra.Secret(strings.TrimRight(t.SMTPPassword, "\r\n")) // as read from a file, it may end in a newline
	t.mail = &mail.Sender{Host: host, Port: int(port), Security: mail.Security(t.SMTPTLS), User: t.SMTPUser, Password: password}
	if t.mail.From, err = netmail.ParseAddress(t.MailFrom); err != nil {
		errs = append(errs, errors.New(`--mail-from: must be an address, such as slipway@example.org or "Slipway <slipway@example.org>"`))
	}
	if (t.SMTPUser == "") != (password == "") {
		errs = append(errs, errors.New("--smtp-user and --smtp-password: give both or neither"))
	}
	return errors.Join(append(errs, t.readMailSecurity())...)
}

func (t *TellingSettings) readMailSecurity() error {
	sender := t.mail
	address, _ := netip.ParseAddr(sender.Host)
	local := sender.Host == "localhost" || address.IsLoopback()
	switch chosen := sender.Security; {
	case chosen == "" && sender.Port == 465:
		sender.Security = mail.TLS
	case chosen == "" && local && t.SMTPCA == "":
		sender.Security = mail.Plain
	case chosen == "":
		sender.Security = mail.StartTLS
	case chosen != mail.StartTLS && chosen != mail.TLS && chosen != mail.Plain:
		return fmt.Errorf("--smtp-tls: must be starttls, tls or none, and not %q", chosen)
	case chosen == mail.Plain && !local && sender.User != "":
		return errors.New("--smtp-tls: none would send the password across the network as it is; choose starttls or tls")
	}
	if t.SMTPCA == "" {
		return nil
	}
	certificates, err := os.ReadFile(t.SMTPCA)
	if err != nil {
		return fmt.Errorf("--smtp-ca: %w", err)
	}
	if sender.Roots = x509.NewCertPool(); !sender.Roots.AppendCertsFromPEM(certificates) {
		return fmt.Errorf("--smtp-ca: %s holds no PEM certificate", t.SMTPCA)
	}
	return nil
}
