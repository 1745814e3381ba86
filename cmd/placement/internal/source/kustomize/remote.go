package kustomize

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"
)

var (
	// The host of a git repository, in the forms that Kustomize knows.
	gitHost = regexp.MustCompile(`(?i)^(?:git::)?([a-z][a-z0-9+]*://[^/]*/|[a-z][a-z0-9-]*@[^/:]+[/:]|github\.com[/:])`)
	// What ends the repository's part of a URL, in order of precedence. Otherwise it has two segments.
	repositoryEnds = []*regexp.Regexp{
		regexp.MustCompile(`^(.*?_git/[^/]*)(.*)$`), regexp.MustCompile(`^(.*?)//(.*)$`),
		regexp.MustCompile(`^(.*?\.git)(/.*)?$`), regexp.MustCompile(`^([^/]*/?[^/]*)(.*)$`),
	}
	http         = regexp.MustCompile(`(?i)^https?:`)
	manifestPath = regexp.MustCompile(`(?i)\.(ya?ml|json)$`)
)

func isRemote(entry string) bool { return gitHost.MatchString(entry) || isHTTP(entry) }
func isHTTP(entry string) bool   { return http.MatchString(entry) }

// splitGit splits "github.com/a/b/deploy?ref=v1" into a URL to clone, a folder and a revision.
func splitGit(entry string) (repository, dir, revision string) {
	entry, query, _ := strings.Cut(entry, "?")
	parameters, _ := url.ParseQuery(query)
	revision = cmp.Or(parameters.Get("ref"), parameters.Get("version"))
	found := gitHost.FindStringSubmatch(entry)
	if found == nil {
		return entry, ".", revision
	}
	host, rest := found[1], entry[len(found[0]):]
	if strings.HasPrefix(strings.ToLower(host), "github.com") {
		host = "https://github.com/"
	} else if !strings.Contains(host, "://") {
		host = host[:len(host)-1] + ":"
	}
	for _, end := range repositoryEnds {
		if parts := end.FindStringSubmatch(rest); parts != nil {
			return host + parts[1], path.Clean("./" + parts[2]), revision
		}
	}
	return entry, ".", revision
}

// pullResource downloads a file or a git repository, and returns its entry in the view.
func (s *screening) pullResource(entry string) (string, error) {
	if isHTTP(entry) {
		address, query, _ := strings.Cut(entry, "?")
		isFile := manifestPath.MatchString(address)
		if isFile || !strings.Contains(query, "ref=") && !strings.Contains(address, ".git") {
			text, err := s.Pull.File(s.ctx, "it", entry)
			if err == nil && !isFile { // a repository's URL may answer with a page
				_, err = factory.SliceFromBytes(text)
			}
			if err == nil {
				return s.make(s.dir, text, s.originOf(entry)), nil
			}
			if isFile {
				return "", err
			}
		}
	}
	repository, dir, revision := splitGit(entry)
	files, err := s.Pull.Git(s.ctx, "it", repository, revision)
	if err == nil {
		_, err = files.Stat(dir)
	}
	if err != nil {
		return "", err
	}
	at := fmt.Sprint("/.pulled", len(s.mounts))
	for name, m := range s.mounts {
		if m.files == files { // so that Kustomize sees a cycle
			at = name
		}
	}
	if _, mounted := s.mounts[at]; !mounted {
		s.mounts[at] = mount{files, s.originOf(entry)}
	}
	return strings.Repeat("../", strings.Count(s.dir, "/")) + path.Join(at[1:], dir), nil
}
