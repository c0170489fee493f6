// A queue whose writer never waits, so that the connection's reader is never held up by user code.

package snaffle

import (
	"context"
	"sync"
)

// queue has one reader. What it holds is bounded by the runtime's window, or by the calls in flight.
type queue[T any] struct {
	mu    sync.Mutex
	items []T
	err   error
	wake  chan struct{}
}

func newQueue[T any]() *queue[T] { return &queue[T]{wake: make(chan struct{}, 1)} }

func (q *queue[T]) push(item T) { q.change(func() { q.items = append(q.items, item) }) }

// end makes pop give err once the queue is empty.
func (q *queue[T]) end(err error) { q.change(func() { q.err = err }) }

func (q *queue[T]) change(apply func()) {
	q.mu.Lock()
	if q.err == nil {
		apply()
	}
	q.mu.Unlock()
	select {
	case q.wake <- struct{}{}:
	default:
	}
}

func (q *queue[T]) pop(ctx context.Context) (item T, err error) {
	for ctx.Err() == nil {
		q.mu.Lock()
		found := len(q.items) > 0
		if found {
			item, q.items[0] = q.items[0], item
			q.items = q.items[1:]
		} else {
			err = q.err
		}
		q.mu.Unlock()
		if found || err != nil {
			return item, err
		}
		select {
		case <-q.wake:
		case <-ctx.Done():
		}
	}
	return item, ctx.Err()
}
