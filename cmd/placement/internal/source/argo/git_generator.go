package argo

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/tree"
	"github.com/placement/placement/internal/order"
)

func (g generating) git(ctx context.Context, s settings) (sets []parameters, err error) {
	files, err := g.Locate(ctx, "its generator's source", s.RepoURL, string(s.Revision), ".")
	if err != nil {
		return nil, err
	}
	for _, name := range matching(files, s.Directories, directories) {
		sets = append(sets, g.withPath(s, nil, name, ""))
	}
	if len(s.Directories) > 0 { // Argo CD then ignores the files
		s.Files = nil
	}
	for _, name := range matching(files, s.Files, listedByGit) {
		text, err := files.ReadFile(name)
		if err != nil {
			return nil, err
		}
		elements, err := fromYAML[[]map[string]any](string(text))
		if err != nil || elements == nil {
			elements = make([]map[string]any, 1)
			if elements[0], err = fromYAML[map[string]any](string(text)); err != nil {
				return nil, fmt.Errorf("%s: %w", files.Name(name), err)
			}
		}
		for _, element := range elements {
			sets = append(sets, g.withPath(s, element, path.Dir(name), path.Base(name)))
		}
	}
	for _, p := range sets {
		values := map[string]any{}
		for key, value := range s.Values {
			if values[key], err = g.fillText(value, p); err != nil {
				values[key] = object.Placeholder
			}
		}
		if len(values) > 0 { // else a file's own key of that name stays
			maps.Copy(p, g.parametersOf(map[string]any{"values": values}))
		}
	}
	return sets, nil
}

func matching(files *tree.Tree, patterns []pattern, find func(*tree.Tree, string) []string) []string {
	var found, excluded []string
	for _, p := range patterns {
		if p.Exclude {
			excluded = append(excluded, find(files, p.Path)...)
		} else {
			found = append(found, find(files, p.Path)...)
		}
	}
	slices.Sort(excluded)
	return slices.DeleteFunc(order.Set(found), func(name string) bool { _, is := slices.BinarySearch(excluded, name); return is })
}

// directories takes the pattern as it is written, so one with "./" or a last slash matches nothing.
func directories(files *tree.Tree, pattern string) []string {
	return files.Search(pattern, false, func(name string) bool {
		f, _ := files.Stat(name)
		matches, _ := path.Match(pattern, name)
		return matches && f.IsDir && !strings.Contains("/"+name, "/.")
	})
}

// listedByGit matches as "git ls-files" does: * crosses folders, and a folder stands for all below it.
func listedByGit(files *tree.Tree, pattern string) []string {
	pattern = tree.Join(".", pattern)
	if f, _ := files.Stat(pattern); f.IsDir {
		pattern = path.Join(pattern, "*")
	}
	matches := glob(pattern, false)
	return files.Search(pattern, strings.ContainsAny(pattern, "*?["), func(name string) bool {
		f, _ := files.Stat(name)
		return !f.IsDir && matches(name)
	})
}

// withPath adds the parameters that describe a folder, and the file in it if there is one.
func (g generating) withPath(s settings, element map[string]any, dir, file string) parameters {
	described := map[string]any{"basename": path.Base(dir), "basenameNormalized": normalize(path.Base(dir))}
	if file != "" {
		described["filename"], described["filenameNormalized"] = file, normalize(file)
	}
	added := map[string]any{"path": described}
	if segments := strings.Split(dir, "/"); g.GoTemplate {
		described["path"], described["segments"] = dir, segments
	} else {
		added = g.parametersOf(added)
		added["path"] = dir
		for i, segment := range segments {
			added["path["+strconv.Itoa(i)+"]"] = segment
		}
	}
	if s.PathParamPrefix != "" {
		added = map[string]any{s.PathParamPrefix: added}
	}
	p := g.parametersOf(element)
	maps.Copy(p, g.parametersOf(added))
	return p
}
