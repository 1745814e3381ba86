package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/placement/placement"
)

// load reads the pools in a file, or reports every problem in it.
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
		ts, problems, err := check(lists[name])
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %s: %w", file, name, err))
		}
		for _, p := range problems {
			p.Path = append(placement.Path{{Field: name}}, p.Path...)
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
		own := decode(name)
		pools[name] = &pool{all.Without(placement.Taint{}), own.Without(placement.Taint{})} // without the blanks
		// The module gives a pool both lists, so they may not overlap.
		for i, t := range own {
			same := func(u placement.Taint) bool { return t.Key != "" && u.Key == t.Key && u.Effect == t.Effect }
			if j := slices.IndexFunc(all, same); j >= 0 {
				errs = append(errs, fmt.Errorf("%s: %s[%d]: duplicate %q: all[%d] has the same key and effect; keep one", file, name, i, t, j))
			}
		}
	}
	return pools, errors.Join(errs...)
}

// check decodes one list, which checks its shape, and validates its content.
func check(list json.RawMessage) (ts placement.Taints, problems placement.Problems, err error) {
	if list == nil {
		return nil, nil, nil
	}
	if err := json.Unmarshal(list, &ts); err != nil && !errors.As(err, &problems) {
		return nil, nil, err
	}
	// Put null for each entry that is blank or of the wrong shape, so that the
	// others are checked too, at their positions in the file.
	var entries []json.RawMessage
	emptied := map[int]bool{}
	if json.Unmarshal(list, &entries) == nil {
		for i, entry := range entries {
			if one, err := placement.DecodeTaints([]any{entry}); err != nil || len(one) == 0 {
				entries[i], emptied[i] = nil, true
			}
		}
		ts, _ = placement.DecodeTaints(entries) // the problems already stand
	}
	var content placement.Problems
	errors.As(ts.Validate(), &content)
	content = slices.DeleteFunc(content, func(p placement.Problem) bool { return emptied[p.Path[0].Index] })
	return ts, append(problems, content...), nil
}

// split returns the lists in a file by name. It goes by tokens, because
// decoding into a map would silently drop a list whose name is repeated.
func split(data []byte) (map[string]json.RawMessage, error) {
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("the file is UTF-16 or binary; save it as UTF-8")
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff")) // a byte-order mark
	var bad *json.SyntaxError
	if errors.As(json.Unmarshal(data, new(json.RawMessage)), &bad) {
		return nil, fmt.Errorf("line %d: not JSON: %w", 1+bytes.Count(data[:bad.Offset], []byte("\n")), bad)
	}
	dec := json.NewDecoder(bytes.NewReader(data))
	if open, _ := dec.Token(); open != json.Delim('{') {
		return nil, errors.New(`want an object with the list "all" and a list for each pool`)
	}
	lists := map[string]json.RawMessage{}
	for dec.More() {
		token, err := dec.Token()
		var list json.RawMessage
		if err := errors.Join(err, dec.Decode(&list)); err != nil {
			return nil, err
		}
		name := fmt.Sprint(token)
		if lists[name] != nil {
			return nil, fmt.Errorf("%s: the list is given more than once", name)
		}
		lists[name] = list
	}
	return lists, nil
}
