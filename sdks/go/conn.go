// JSON-RPC over a pair of streams: framing, correlation and cancellation, in both directions.

package snaffle

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"
)

// cancelGrace is how long a cancelled request may take to end before its caller is let go anyway.
const cancelGrace = 2 * time.Second

type envelope struct {
	ID     *int64          `json:"id"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
	Result json.RawMessage `json:"result"`
	Error  *struct {
		Code    int        `json:"code"`
		Message string     `json:"message"`
		Data    *ErrorInfo `json:"data"`
	} `json:"error"`
}

type conn struct {
	host *host
	// life ends with the connection, and its cause says why.
	life    context.Context
	fail    context.CancelCauseFunc
	out     *queue[[]byte]
	lastID  atomic.Int64
	waiting sync.Map // request id to chan envelope
	serving sync.Map // request id to context.CancelFunc
}

// newConn starts the writer, which closes w when the connection ends. The caller runs read.
func newConn(h *host, w io.WriteCloser) *conn {
	c := &conn{host: h, out: newQueue[[]byte]()}
	c.life, c.fail = context.WithCancelCause(context.Background())
	go func() {
		defer w.Close()
		for {
			line, err := c.out.pop(c.life)
			if err == nil {
				_, err = w.Write(line)
			}
			// A broken pipe means that the runtime died, which its watcher reports with the reason.
			if err != nil {
				return
			}
		}
	}()
	return c
}

func (c *conn) send(message object) error {
	message["jsonrpc"] = "2.0"
	line, err := json.Marshal(message)
	if err != nil {
		return newError(ErrorCodeInvalidRequest, "a value cannot be sent as JSON: %v", err)
	}
	// encoding/json mends strings, but passes a json.RawMessage on as it is.
	if !utf8.Valid(line) {
		line = bytes.ToValidUTF8(line, []byte("\uFFFD"))
	}
	c.out.push(append(line, '\n'))
	return nil
}

func (c *conn) notify(method string, params any) error {
	return c.send(object{"method": method, "params": params})
}

// request waits for the response even after ctx ends, so that the next call finds things settled.
func (c *conn) request(ctx context.Context, method string, params any) (json.RawMessage, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	id, answer := c.lastID.Add(1), make(chan envelope, 1)
	c.waiting.Store(id, answer)
	defer c.waiting.Delete(id)
	if err := c.send(object{"id": id, "method": method, "params": params}); err != nil {
		return nil, err
	}
	select {
	case response := <-answer:
		return response.outcome()
	case <-c.life.Done():
		if len(answer) > 0 {
			return (<-answer).outcome()
		}
		return nil, context.Cause(c.life)
	case <-ctx.Done():
	}
	c.notify("request/cancel", object{"id": id})
	select {
	case <-answer:
	case <-c.life.Done():
	case <-time.After(cancelGrace):
	}
	return nil, ctx.Err()
}

func (e envelope) outcome() (json.RawMessage, error) {
	switch {
	case e.Error == nil:
		return e.Result, nil
	case e.Error.Data != nil:
		return nil, classify(SnaffleError{ErrorInfo: *e.Error.Data})
	case e.Error.Code == rpcCode(ErrorCodeMethodNotFound):
		return nil, newError(ErrorCodeMethodNotFound, "%s", e.Error.Message)
	}
	return nil, newError(ErrorCodeInternalError, "%s", e.Error.Message)
}

// read takes messages until r ends. It runs no user code.
func (c *conn) read(r io.Reader) {
	lines := bufio.NewReaderSize(r, 64<<10)
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		if err := c.receive(line); err != nil {
			c.fail(newError(ErrorCodeInternalError, "the runtime wrote a line that is not the snaffle protocol (%v): %.200s", err, line))
		}
	}
}

func (c *conn) receive(line []byte) error {
	message, err := decodeValue[envelope](line)
	switch {
	case err != nil:
		return err
	case message.ID != nil && message.Method == "":
		if answer, ok := c.waiting.LoadAndDelete(*message.ID); ok {
			answer.(chan envelope) <- message
		}
	case message.ID != nil:
		ctx, cancel := context.WithCancel(c.life)
		c.serving.Store(*message.ID, cancel)
		go c.serve(ctx, cancel, message)
	case message.Method == "request/cancel":
		params, err := decodeValue[RequestCancelParams](message.Params)
		if cancel, ok := c.serving.Load(int64(params.ID)); ok && err == nil {
			cancel.(context.CancelFunc)()
		}
	case message.Method == "event/deliver":
		params, err := decodeValue[EventDeliverParams](message.Params)
		if err != nil {
			return err
		}
		c.host.deliver(batch{params, c})
	}
	return nil
}

// serve answers a request exactly once: at once if it is cancelled, and also if the callback panics.
func (c *conn) serve(ctx context.Context, cancel context.CancelFunc, request envelope) {
	refuse := func(code ErrorCode, message string) {
		data := ErrorInfo{Code: code, Message: message}
		c.send(object{"id": request.ID, "error": object{"code": rpcCode(code), "message": message, "data": data}})
	}
	unanswered := context.AfterFunc(ctx, func() { refuse(ErrorCodeCancelled, "the call was cancelled") })
	var result any
	err := errors.New("the callback ended its goroutine")
	defer func() {
		defer cancel()
		c.serving.Delete(*request.ID)
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v", p)
		}
		if !unanswered() {
			return
		}
		if err == nil {
			err = c.send(object{"id": request.ID, "result": result})
		}
		if _, unknown := err.(*MethodNotFound); unknown {
			refuse(ErrorCodeMethodNotFound, err.Error())
		} else if err != nil {
			refuse(ErrorCodeCallbackError, err.Error())
		}
	}()
	result, err = c.host.handle(ctx, request.Method, request.Params)
}
