package e2e

import (
	"context"
	"database/sql"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
)

// cluster is a PostgreSQL server of one benchmark's own, with the default, durable settings.
type cluster struct {
	*sql.DB
	tb            testing.TB
	bin, dir, url string
	port          int
	// owner is nil unless the benchmark runs as root, which PostgreSQL refuses.
	owner *syscall.Credential
}

func startCluster(tb testing.TB) *cluster {
	tb.Helper()
	programs, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if program, err := exec.LookPath("initdb"); err == nil {
		programs = append(programs, program)
	}
	if len(programs) == 0 {
		lacking(tb, "PostgreSQL's initdb")
	}
	dir, err := os.MkdirTemp("", "slipway-cluster") //nolint:usetesting // another user cannot enter the test's own
	must(tb, err)
	tb.Cleanup(func() { must(tb, os.RemoveAll(dir)) })
	c := &cluster{tb: tb, bin: filepath.Dir(programs[len(programs)-1]), dir: dir}
	if os.Geteuid() == 0 {
		account, err := user.Lookup("postgres")
		must(tb, err)
		uid, _ := strconv.Atoi(account.Uid)
		gid, _ := strconv.Atoi(account.Gid)
		must(tb, os.Chown(dir, uid, gid))
		c.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)} //nolint:gosec // the system's own IDs
	}
	free, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(tb, err)
	c.port = free.Addr().(*net.TCPAddr).Port
	must(tb, free.Close())
	must(tb, c.run("initdb", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--locale=C", "--no-sync"))
	c.start()
	tb.Cleanup(func() { _ = c.crash() }) // it may be down
	// The portal's user is no superuser.
	c.DB, err = sql.Open("pgx", fmt.Sprintf("postgres://postgres@127.0.0.1:%d/postgres?sslmode=disable", c.port))
	must(tb, err)
	for _, statement := range []string{"CREATE ROLE slipway LOGIN", "CREATE DATABASE slipway OWNER slipway"} {
		_, err := c.ExecContext(tb.Context(), statement)
		must(tb, err)
	}
	must(tb, c.Close())
	c.url = fmt.Sprintf("postgres://slipway@127.0.0.1:%d/slipway?sslmode=disable", c.port)
	c.DB, err = sql.Open("pgx", c.url)
	must(tb, err)
	c.SetMaxIdleConns(0) // none is left over from before a crash
	tb.Cleanup(func() { must(tb, c.Close()) })
	return c
}

func (c *cluster) run(program string, args ...string) error {
	cmd := exec.CommandContext(context.Background(), filepath.Join(c.bin, program), args...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = c.dir, []string{"PGDATA=" + c.dir + "/data"}, &syscall.SysProcAttr{Credential: c.owner}
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", program, err, output)
	}
	return nil
}

func (c *cluster) start() {
	c.tb.Helper()
	must(c.tb, c.run("pg_ctl", "start", "--log=log", fmt.Sprintf("--options=-h 127.0.0.1 -p %d -k %s -c max_connections=120", c.port, c.dir)))
}

// crash stops the server with no checkpoint, so that its next start is a recovery.
func (c *cluster) crash() error { return c.run("pg_ctl", "stop", "--mode=immediate") }

func (c *cluster) numbers(query string, values ...any) (numbers []int64) {
	c.tb.Helper()
	rows, err := c.QueryContext(c.tb.Context(), query, values...)
	must(c.tb, err)
	defer rows.Close()
	for rows.Next() {
		var number int64
		must(c.tb, rows.Scan(&number))
		numbers = append(numbers, number)
	}
	must(c.tb, rows.Err())
	return numbers
}

func (c *cluster) count(rows string, values ...any) int {
	c.tb.Helper()
	return int(c.numbers("SELECT count(*) FROM "+rows, values...)[0])
}
