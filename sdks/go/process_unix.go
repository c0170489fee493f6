//go:build unix

// How the runtime is started on Unix.

package snaffle

import "syscall"

// detached keeps the terminal's signals from the runtime, so that the program decides what Ctrl-C means.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
