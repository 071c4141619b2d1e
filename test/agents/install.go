package agents

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"heed/backend/sys/loginenv"
)

// Release is an agent as installed in the cache.
type Release struct{ Folder, Version string }

// Release tells where Main installed the agent. It is empty for an agent that Main did not install.
func (a Agent) Release() Release {
	folder := os.Getenv(a.releaseVariable())
	return Release{Folder: folder, Version: strings.TrimPrefix(filepath.Base(folder), a.ID+"-")}
}

// releaseVariable carries the answer into the namespace, where npm cannot be asked what is latest.
func (a Agent) releaseVariable() string {
	return "HEED_TEST_RELEASE_" + a.ID + "_" + strings.ReplaceAll(a.Version, ".", "_")
}

func (r Release) bin() string { return filepath.Join(r.Folder, "node_modules", ".bin") }

// node is installed like an agent, since several need a newer one than the project does.
func node() Agent { return Agent{ID: "node", Package: "node", Version: "22.23.3", Superseded: true} }

// install puts the agent in the cache unless it is there, and records where for Release.
func (a Agent) install() error {
	version := a.Version
	if os.Getenv("LATEST") == "1" && !a.Superseded {
		output, err := exec.CommandContext(context.Background(), "npm", "view", a.Package, "version").Output()
		if err != nil {
			return fmt.Errorf("asking npm for the latest %s: %w", a.Package, err)
		}
		version = strings.TrimSpace(string(output))
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	folder := filepath.Join(cache, "heed-dev", "agents", a.ID+"-"+version)
	if err := installOnce(folder, a.Package+"@"+version); err != nil {
		return fmt.Errorf("installing %s@%s: %w", a.Package, version, err)
	}
	return os.Setenv(a.releaseVariable(), folder)
}

func installOnce(folder, release string) error {
	if err := os.MkdirAll(filepath.Dir(folder), 0o700); err != nil {
		return err
	}
	lock := flock.New(folder + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	marker := filepath.Join(folder, "installed")
	if _, err := os.Stat(marker); err == nil {
		return nil
	}
	fmt.Fprintln(os.Stderr, "installing", release, "into", folder)
	// Install scripts write to the home folder: Grok's leaves a program and a settings file there.
	home := filepath.Join(folder, "home")
	if err := errors.Join(os.RemoveAll(folder), os.MkdirAll(home, 0o700)); err != nil {
		return err
	}
	defer os.RemoveAll(home)
	command := exec.CommandContext(context.Background(), "npm", "install", "--prefix", folder,
		"--no-audit", "--no-fund", "--no-package-lock", "--loglevel=error", release)
	command.Dir, command.Env = folder, npmEnvironment(home)
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	return os.WriteFile(marker, nil, 0o600)
}

// npmEnvironment keeps only what npm needs to reach the user's registry.
func npmEnvironment(home string) []string {
	path := os.Getenv("PATH")
	if release := node().Release(); release.Folder != "" {
		path = release.bin() + ":" + path
	}
	var environ []string
	if realHome, err := os.UserHomeDir(); err == nil {
		environ = append(environ, "npm_config_userconfig="+filepath.Join(realHome, ".npmrc"))
	}
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(strings.ToLower(pair), "=")
		if strings.HasPrefix(name, "npm_config_") || strings.HasSuffix(name, "_proxy") || name == "node_extra_ca_certs" {
			environ = append(environ, pair)
		}
	}
	return loginenv.With(environ, map[string]string{"HOME": home, "PATH": path})
}
