// Package limit bounds what Helm and Kustomize may make of a small input.
package limit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"runtime/metrics"
	"time"

	"go.yaml.in/yaml/v3"
)

// ErrRunaway is the error of work that was given up on, and may still be running.
// The process should end.
var ErrRunaway = errors.New("it was given up")

// Bounds are the most that one piece of work may take.
type Bounds struct {
	Time   time.Duration
	Memory uint64 // by how many bytes the heap may grow
	Stack  uint64 // and the stacks, which endless recursion fills sooner
}

// Rendering bounds one release or kustomization.
var Rendering = Bounds{Time: 2 * time.Minute, Memory: 1 << 30, Stack: 32 << 20}

// Run calls work, and turns its panic into an error. Neither library can be
// interrupted, so past a bound it returns and leaves work behind.
func Run[T any](ctx context.Context, b Bounds, work func() (T, error)) (none T, err error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	heapAtStart, stacksAtStart := inUse()
	go func() {
		defer func() {
			if r := recover(); r != nil {
				done <- outcome{err: fmt.Errorf("it cannot be rendered: %v", r)}
			}
		}()
		value, err := work()
		done <- outcome{value, err}
	}()
	deadline, tick := time.After(b.Time), time.Tick(20*time.Millisecond)
	for {
		select {
		case o := <-done:
			return o.value, o.err
		case <-ctx.Done():
			return none, ctx.Err()
		case <-deadline:
			return none, fmt.Errorf("%w after the limit of %v", ErrRunaway, b.Time)
		case <-tick:
			if heap, stacks := inUse(); heap > heapAtStart+b.Memory {
				return none, fmt.Errorf("%w at the limit of %d MiB of memory", ErrRunaway, b.Memory>>20)
			} else if stacks > stacksAtStart+b.Stack {
				return none, fmt.Errorf("%w at the limit of %d MiB of stack, as when it calls itself without end", ErrRunaway, b.Stack>>20)
			}
		}
	}
}

func inUse() (heap, stacks uint64) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64(), samples[1].Value.Uint64()
}

const maxAliased = 16 << 20

var (
	errAliases = fmt.Errorf("its aliases expand past the limit of %d MiB", maxAliased>>20)
	anchor     = regexp.MustCompile(`&[^\s&]`)
	alias      = regexp.MustCompile(`(?m)(^|[:?-]\s|[\[{,])\s*\*[^\s*]`)
)

// Aliases refuses YAML whose aliases expand too far. Other faults are left for its reader to find.
func Aliases(text []byte) error {
	if !anchor.Match(text) || !alias.Match(text) {
		return nil
	}
	left := 4*len(text) + maxAliased
	var spend func(n *yaml.Node, depth int) bool
	spend = func(n *yaml.Node, depth int) bool {
		if left -= len(n.Value) + 8; left < 0 || depth > 10_000 {
			return false
		}
		for _, inner := range n.Content {
			if !spend(inner, depth+1) {
				return false
			}
		}
		return n.Alias == nil || spend(n.Alias, depth+1)
	}
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if parsed := decoder.Decode(&document) == nil; !parsed {
			return nil
		}
		if !spend(&document, 0) {
			return errAliases
		}
	}
}
