package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	kjson "sigs.k8s.io/json"

	"github.com/placement/placement"
)

// load reads the pools in a file, or reports the problems in it. A list's
// content is checked once its shape is right.
func load(read func(string) ([]byte, error), file string) (map[string]*pool, error) {
	data, err := read(file)
	if err != nil {
		return nil, err
	}
	lists, err := split(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}

	var errs []error
	decode := func(name string) placement.Taints {
		ts, err := placement.DecodeTaints(lists[name])
		for _, p := range placement.ProblemsOf(errors.Join(err, ts.Validate()), placement.Step{Field: name}) {
			errs = append(errs, fmt.Errorf("%s: %s", file, p))
		}
		return ts
	}
	all, pools := decode("all"), map[string]*pool{}
	delete(lists, "all")
	for _, name := range slices.Sorted(maps.Keys(lists)) {
		if name == "" || name != strings.ToLower(strings.TrimSpace(name)) {
			errs = append(errs, fmt.Errorf(`%s: %q: write "all" and pool names in lower case, with no spaces`, file, name))
		}
		pools[name] = &pool{all, decode(name)}
		// The module gives a pool both lists, so they may not overlap.
		for _, t := range pools[name].own.Only(all) {
			errs = append(errs, fmt.Errorf(`%s: %s: duplicate %q: "all" has the same key and effect; keep one`, file, name, t))
		}
	}
	return pools, errors.Join(errs...)
}

// split returns the lists in a file by name.
func split(data []byte) (lists map[string]json.RawMessage, err error) {
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
		return nil, err
	}
	// encoding/json would silently drop a list whose name is repeated.
	repeats, err := kjson.UnmarshalStrict(data, &lists)
	if bad, offset := kjson.SyntaxErrorOffset(err); bad {
		return nil, fmt.Errorf("line %d: not JSON: %w", 1+bytes.Count(data[:offset], []byte("\n")), err)
	}
	if err != nil || lists == nil {
		return nil, errors.New(`want an object with the list "all" and a list for each pool`)
	}
	return lists, errors.Join(repeats...)
}
