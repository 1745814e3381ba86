package pull

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/Masterminds/semver/v3"
	"helm.sh/helm/v4/pkg/cli"
	"helm.sh/helm/v4/pkg/downloader"
	"helm.sh/helm/v4/pkg/getter"
	"helm.sh/helm/v4/pkg/helmpath"
	"helm.sh/helm/v4/pkg/registry"
	"helm.sh/helm/v4/pkg/repo/v1"

	"github.com/placement/placement/cmd/placement/internal/source/limit"
)

// A Chart says where a chart is.
type Chart struct {
	// Repository is a URL, or the name that "helm repo add" gave one. If Name is
	// empty, it is the URL of the chart itself.
	Repository string
	Name       string
	Version    string // or a range of them; empty for the latest
	PlainHTTP  bool   // for an OCI registry
}

func (c Chart) String() string {
	return strings.TrimSuffix(strings.TrimSuffix(c.Repository, "/")+"/"+c.Name, "/")
}

// Chart downloads a chart's archive with Helm's logins, or takes it from Helm's cache.
func (p *Puller) Chart(what string, c Chart) ([]byte, error) {
	return get(p, what, c.String(), c.Version, func() ([]byte, error) {
		settings, _ := once(p, "settings", func() (*cli.EnvSettings, error) { return cli.New(), nil })
		switch {
		case registry.IsOCI(c.Repository):
			return fromRegistry(settings, c)
		case c.Name == "":
			return fromURL(&repo.Entry{URL: c.Repository}, c.Repository)
		}
		return p.fromRepository(settings, c)
	})
}

// cached keeps an archive in Helm's cache under a digest, if it has one.
func cached(settings *cli.EnvSettings, digest string, download func() ([]byte, error)) ([]byte, error) {
	key, _ := hex.DecodeString(strings.TrimPrefix(digest, "sha256:"))
	if len(key) != sha256.Size {
		return download()
	}
	cache := downloader.DiskCache{Root: settings.ContentCache}
	if file, err := cache.Get([sha256.Size]byte(key), downloader.CacheChart); err == nil {
		return os.ReadFile(file)
	}
	archive, err := download()
	if err == nil {
		_, _ = cache.Put([sha256.Size]byte(key), bytes.NewReader(archive), downloader.CacheChart) // it may be read-only
	}
	return archive, err
}

func fromRegistry(settings *cli.EnvSettings, c Chart) ([]byte, error) {
	u, err := url.Parse(c.String())
	if err != nil {
		return nil, err
	}
	options := []registry.ClientOption{
		registry.ClientOptCredentialsFile(settings.RegistryConfig), registry.ClientOptEnableCache(true),
		registry.ClientOptWriter(io.Discard), registry.ClientOptHTTPClient(&http.Client{Timeout: timeout, Transport: registry.NewTransport(false)}),
	}
	if address, _ := netip.ParseAddr(u.Hostname()); c.PlainHTTP || address.IsLoopback() || u.Hostname() == "localhost" {
		options = append(options, registry.ClientOptPlainHTTP())
	}
	client, err := registry.NewClient(options...)
	if err != nil {
		return nil, err
	}
	if _, u, err = client.ValidateReference(c.String(), c.Version, u); err != nil {
		return nil, err
	}
	ref := u.Host + "/" + strings.TrimPrefix(u.Path, "/")
	manifest, err := client.Resolve(ref)
	if err != nil {
		return nil, err
	}
	return cached(settings, manifest.Digest.String(), func() ([]byte, error) {
		result, err := client.Pull(ref)
		if err != nil {
			return nil, err
		}
		return result.Chart.Data, nil
	})
}

func (p *Puller) fromRepository(settings *cli.EnvSettings, c Chart) ([]byte, error) {
	entry, err := repositoryEntry(settings, c.Repository)
	if err != nil {
		return nil, err
	}
	version, err := p.find(settings, entry, c)
	if err != nil {
		return nil, err
	}
	if len(version.URLs) == 0 {
		return nil, errors.New("the repository's index gives no URL for it")
	}
	address, err := repo.ResolveReferenceURL(entry.URL, version.URLs[0])
	if err != nil {
		return nil, err
	}
	// A repository must not fill the cache under the digest of another's chart.
	var archive []byte
	errOther := errors.New("it has another digest")
	kept, err := cached(settings, version.Digest, func() (_ []byte, err error) {
		if archive, err = fromURL(entry, address); err == nil && fmt.Sprintf("%x", sha256.Sum256(archive)) != strings.TrimPrefix(version.Digest, "sha256:") {
			err = errOther
		}
		return archive, err
	})
	if errors.Is(err, errOther) {
		return archive, nil
	}
	return kept, err
}

// repositoryEntry returns what "helm repo add" recorded of a repository, or else a new entry.
func repositoryEntry(settings *cli.EnvSettings, repository string) (*repo.Entry, error) {
	name := strings.TrimPrefix(strings.TrimPrefix(repository, "@"), "alias:")
	address := strings.TrimSuffix(repository, "/")
	if file, err := repo.LoadFile(settings.RepositoryConfig); err == nil {
		for _, e := range file.Repositories {
			if e != nil && (e.Name == name || strings.TrimSuffix(e.URL, "/") == address) {
				return e, nil
			}
		}
	}
	if !strings.Contains(address, "://") {
		return nil, fmt.Errorf("no repository %q was added to Helm", name)
	}
	return &repo.Entry{Name: fmt.Sprintf("placement-%.8x", sha256.Sum256([]byte(address))), URL: address}, nil
}

// find looks a chart up in a repository's index. The cached index will do for an exact version that it has.
func (p *Puller) find(settings *cli.EnvSettings, entry *repo.Entry, c Chart) (*repo.ChartVersion, error) {
	kept := filepath.Join(settings.RepositoryCache, helmpath.CacheIndexFile(entry.Name))
	if _, err := semver.StrictNewVersion(strings.TrimPrefix(c.Version, "v")); err == nil {
		if index, err := once(p, "cached index "+kept, func() (*repo.IndexFile, error) { return p.loadIndex(kept) }); err == nil {
			if version, err := index.Get(c.Name, c.Version); err == nil {
				return version, nil
			}
		}
	}
	index, err := once(p, "index "+entry.URL, func() (*repo.IndexFile, error) {
		address, err := repo.ResolveReferenceURL(entry.URL, "index.yaml")
		if err != nil {
			return nil, err
		}
		text, err := fromURL(entry, address)
		if err == nil {
			err = limit.Aliases(text)
		}
		file := filepath.Join(p.Temp, helmpath.CacheIndexFile(entry.Name))
		if err == nil {
			err = os.WriteFile(file, text, 0o600)
		}
		if err != nil {
			return nil, err
		}
		index, err := p.loadIndex(file)
		if err != nil {
			return nil, errors.New("its repository has no valid index.yaml")
		}
		// The cache may be read-only. A half-written index is downloaded again.
		_, _ = os.MkdirAll(filepath.Dir(kept), 0o755), os.WriteFile(kept, text, 0o644)
		return index, nil
	})
	if err != nil {
		return nil, err
	}
	version, err := index.Get(c.Name, c.Version)
	if err != nil {
		return nil, fmt.Errorf("its repository has no chart %s", strings.TrimSpace(c.Name+" "+c.Version))
	}
	return version, nil
}

func (p *Puller) loadIndex(file string) (*repo.IndexFile, error) {
	p.indexing.Lock()
	defer p.indexing.Unlock()
	return repo.LoadIndexFile(file)
}

func fromURL(entry *repo.Entry, address string) ([]byte, error) {
	client, err := getter.NewHTTPGetter(
		getter.WithURL(entry.URL), getter.WithTimeout(timeout), getter.WithAcceptHeader("application/gzip,application/octet-stream,*/*"),
		getter.WithBasicAuth(entry.Username, entry.Password), getter.WithPassCredentialsAll(entry.PassCredentialsAll),
		getter.WithTLSClientConfig(entry.CertFile, entry.KeyFile, entry.CAFile), getter.WithInsecureSkipVerifyTLS(entry.InsecureSkipTLSVerify))
	if err != nil {
		return nil, err
	}
	archive, err := client.Get(address)
	if err != nil {
		return nil, err
	}
	return archive.Bytes(), nil
}
