// Package mailpit runs a real mail server on loopback for a test, and reads what it has been sent.
package mailpit

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// Server is a running Mailpit.
type Server struct {
	// Address is the host and port of SMTP.
	Address string
	tb      testing.TB
	api     string
}

// Message is a mail that has arrived, decoded.
type Message struct {
	ID, MessageID, Subject, Text string
	From                         Mailbox
	To, Bcc                      []Mailbox
}

// Mailbox is a sender or a recipient.
type Mailbox struct{ Name, Address string }

// Start runs mailpit, with these flags, until the test ends. Without it on PATH the test is
// skipped or, in CI, fails.
func Start(tb testing.TB, flags ...string) *Server {
	tb.Helper()
	if _, err := exec.LookPath("mailpit"); err != nil {
		const why = "needs mailpit on PATH; `.ci/run linters` installs it"
		if os.Getenv("CI") != "" {
			tb.Fatal(why)
		}
		tb.Skip(why)
	}
	s := &Server{tb: tb}
	s.choosePorts()
	//nolint:gosec // the test's own flags
	cmd := exec.CommandContext(tb.Context(), "mailpit", append(flags, "--smtp", s.Address, "--listen", s.api,
		"--database", filepath.Join(tb.TempDir(), "mail.db"), "--disable-version-check", "--smtp-disable-rdns")...)
	cmd.Env = []string{}
	log, err := cmd.StdoutPipe()
	s.must(err)
	cmd.Stderr = cmd.Stdout
	s.must(cmd.Start())
	tb.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it
	var said string
	for lines := bufio.NewScanner(log); !strings.Contains(said, "[smtpd] starting") || !strings.Contains(said, "[http] accessible"); said += lines.Text() + "\n" {
		if !lines.Scan() {
			tb.Fatalf("mailpit did not start:\n%s", said)
		}
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()
	s.awaitPorts()
	return s
}

// choosePorts finds two that are free. Mailpit does not tell which it has got if it is given 0.
func (s *Server) choosePorts() {
	for _, address := range []*string{&s.Address, &s.api} {
		listener, err := new(net.ListenConfig).Listen(s.tb.Context(), "tcp", "127.0.0.1:0")
		s.must(err)
		defer listener.Close()
		*address = listener.Addr().String()
	}
}

// awaitPorts is needed since it says that it listens just before it does.
func (s *Server) awaitPorts() {
	ctx, cancel := context.WithTimeout(s.tb.Context(), time.Minute)
	defer cancel()
	for _, address := range []string{s.Address, s.api} {
		for looks := time.Tick(10 * time.Millisecond); ; <-looks {
			conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
			if err == nil {
				s.must(conn.Close())
				break
			}
			s.must(ctx.Err())
		}
	}
}

// Messages returns all that have arrived, oldest first.
func (s *Server) Messages() []Message {
	s.tb.Helper()
	var list struct{ Messages []Message }
	s.must(json.Unmarshal(s.get("messages?limit=500"), &list))
	slices.Reverse(list.Messages)
	for i := range list.Messages {
		message := &list.Messages[i]
		s.must(json.Unmarshal(s.get("message/"+message.ID), message))
		message.Text = strings.ReplaceAll(message.Text, "\r\n", "\n")
	}
	return list.Messages
}

// Raw returns a message as it came over the wire.
func (s *Server) Raw(message Message) string { return string(s.get("message/" + message.ID + "/raw")) }

func (s *Server) get(path string) []byte {
	s.tb.Helper()
	request, err := http.NewRequestWithContext(s.tb.Context(), http.MethodGet, "http://"+s.api+"/api/v1/"+path, nil)
	s.must(err)
	request.Close = true
	answer, err := http.DefaultClient.Do(request)
	s.must(err)
	defer answer.Body.Close()
	body, err := io.ReadAll(answer.Body)
	if s.must(err); answer.StatusCode != http.StatusOK {
		s.tb.Fatalf("mailpit answered %s: %s", answer.Status, body)
	}
	return body
}

func (s *Server) must(err error) {
	s.tb.Helper()
	if err != nil {
		s.tb.Fatal(err)
	}
}
