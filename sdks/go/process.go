// Finds the runtime's binary, starts it, and watches it.

package snaffle

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	stderrKept = 4096
	// exitGrace is how long a runtime may take to exit once its input is closed.
	exitGrace = 2 * time.Second
	// drainGrace is how long to wait for the last output of a dead runtime, whose pipes a child may be holding.
	drainGrace = 250 * time.Millisecond
)

// findBinary looks at Executable, then SNAFFLE_BIN, then beside this program, then on PATH.
func findBinary(options Options) (string, error) {
	name, variable := "snaffle", "SNAFFLE_BIN"
	var candidates []string
	if options.Cluster != nil {
		name, variable = "snaffle-cluster", "SNAFFLE_CLUSTER_BIN"
		if plain := os.Getenv("SNAFFLE_BIN"); plain != "" {
			candidates = append(candidates, filepath.Join(filepath.Dir(plain), name))
		}
	}
	if self, err := os.Executable(); err == nil && filepath.Base(self) != name {
		candidates = append(candidates, filepath.Join(filepath.Dir(self), name))
	}
	candidates = append(candidates, name)
	if named := cmp.Or(options.Executable, os.Getenv(variable)); named != "" {
		candidates, name = []string{named}, named
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", newError(ErrorCodeRuntimeNotFound,
		"cannot find the program `%s`. Set Options.Executable or %s to its path, or put it beside this program or on PATH", name, variable)
}

// start starts a runtime. stop ends it, and returns once it is gone.
func start(h *host, options Options) (c *conn, stop func(), err error) {
	path, err := findBinary(options)
	if err != nil {
		return nil, nil, err
	}
	cmd := exec.Command(path, "serve")
	stdout, stdoutEnd := io.Pipe()
	stderr := &tail{echo: os.Getenv("SNAFFLE_LOG") != ""}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay, cmd.SysProcAttr = stdoutEnd, stderr, drainGrace, detached()
	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, nil, newError(ErrorCodeRuntimeNotFound, "cannot start `%s`: %v", path, err)
	}

	c = newConn(h, stdin)
	gone := make(chan struct{})
	go func() {
		cmd.Wait()
		stdoutEnd.Close()
	}()
	go func() {
		c.read(stdout)
		c.fail(newError(ErrorCodeRuntimeExited, "the runtime exited (%v)%s", cmd.ProcessState, stderr.report()))
		close(gone)
	}()
	stop = func() {
		c.out.end(io.EOF)
		defer time.AfterFunc(exitGrace, func() { cmd.Process.Kill() }).Stop()
		<-gone
	}
	context.AfterFunc(c.life, stop)

	// It is queued here so that it goes first, and nothing waits for its answer.
	answer := make(chan envelope, 1)
	c.waiting.Store(int64(0), answer)
	c.send(object{"id": 0, "method": "initialize", "params": InitializeParams{ProtocolVersion: ProtocolVersion, Client: "snaffle-go"}})
	go func() {
		select {
		case response := <-answer:
			if _, err := response.outcome(); err != nil {
				c.fail(err)
			}
		case <-gone:
		}
	}()
	return c, stop, nil
}

// tail keeps the end of what is written to it.
type tail struct {
	kept []byte
	echo bool
}

func (t *tail) Write(p []byte) (int, error) {
	t.kept = append(t.kept, p...)
	t.kept = t.kept[max(0, len(t.kept)-stderrKept):]
	if t.echo {
		os.Stderr.Write(p)
	}
	return len(p), nil
}

func (t *tail) report() string {
	if text := strings.TrimSpace(string(t.kept)); text != "" {
		return ". Its last output:\n" + text
	}
	return ""
}
