package autotitle

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpproxy"

	"heed/backend/api"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/text"
)

const completionsPath = "/chat/completions"

// askEndpoint makes one chat completion.
func askEndpoint(ctx context.Context, environ []string, settings api.Settings, text string) (string, error) {
	key := strings.TrimSpace(loginenv.Get(environ, settings.TitleKeyVariable))
	if err := checkEndpoint(settings, key); err != nil {
		return "", err
	}
	request, err := newRequest(ctx, settings, key, text)
	if err != nil {
		return "", err
	}
	response, body, err := exchange(request, environ) //nolint:bodyclose // exchange has read and closed it.
	reply := ""
	if err == nil {
		reply, err = readAnswer(response, body, key)
	}
	if err != nil {
		return "", errors.New(withoutKey(err.Error(), key) + adviceFor(settings, response, body))
	}
	return reply, nil
}

// CheckURL says why an address cannot be titleUrl. It does not repeat the address, which may hold a password.
func CheckURL(text string) error {
	address, err := url.Parse(text)
	if err != nil || address.Host == "" || !slices.Contains([]string{"http", "https"}, address.Scheme) {
		return errors.New("titleUrl must be a base URL that starts with http:// or https://, such as http://localhost:11434/v1")
	}
	return nil
}

func checkEndpoint(settings api.Settings, key string) error {
	switch err := CheckURL(settings.TitleURL); {
	case err != nil:
		return err
	case settings.TitleModel == "":
		return errors.New("titleModel must name one of the endpoint's models")
	case settings.TitleKeyVariable != "" && key == "":
		// The name is not repeated, in case the key itself was pasted there.
		return errors.New("the variable that titleKeyVariable names is not set in your login shell; after setting it, restart the daemon")
	}
	return nil
}

func newRequest(ctx context.Context, settings api.Settings, key, text string) (*http.Request, error) {
	body, err := json.Marshal(map[string]any{
		"model":    settings.TitleModel,
		"messages": []map[string]string{{"role": "system", "content": Instruction}, {"role": "user", "content": text}},
	})
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, settings.TitleURL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	// Providers' pages give the address both with and without this path.
	request.URL.Path = strings.TrimSuffix(strings.TrimRight(request.URL.Path, "/"), completionsPath) + completionsPath
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json")
	if key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	return request, nil
}

// exchange keeps no connection open, and follows no redirect: the message goes only where the settings say.
func exchange(request *http.Request, environ []string) (*http.Response, []byte, error) {
	proxy, err := proxyFor(request.URL, environ)
	if err != nil {
		return nil, nil, err
	}
	client := &http.Client{
		Transport:     &http.Transport{Proxy: http.ProxyURL(proxy), DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	route := request.URL.Host
	if proxy != nil {
		route += " through the proxy " + proxy.Host
	}
	response, err := client.Do(request)
	if err != nil {
		// Unwrapping drops the whole URL, whose query may hold a secret.
		return nil, nil, fmt.Errorf("the request to %s failed: %s", route, text.Line(cmp.Or(errors.Unwrap(err), err).Error(), maxComplaint))
	}
	defer response.Body.Close()
	body, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxReply))
	if _, isHuge := errors.AsType[*http.MaxBytesError](err); isHuge {
		return nil, nil, fmt.Errorf("the answer from %s is too large", route)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("the answer from %s broke off: %w", route, err)
	}
	return response, body, nil
}

// proxyFor reads the login environment: a daemon started from the desktop has none of what the user's rc files set.
func proxyFor(address *url.URL, environ []string) (*url.URL, error) {
	variable := func(name string) string {
		return cmp.Or(loginenv.Get(environ, name), loginenv.Get(environ, strings.ToLower(name)))
	}
	proxies := httpproxy.Config{HTTPProxy: variable("HTTP_PROXY"), HTTPSProxy: variable("HTTPS_PROXY"), NoProxy: variable("NO_PROXY")}
	return proxies.ProxyFunc()(address)
}

// adviceFor names the setting that an answer points to, or is empty.
func adviceFor(settings api.Settings, response *http.Response, body []byte) string {
	if response == nil {
		return ""
	}
	status := response.StatusCode
	isWrongPath := status == http.StatusNotFound || status == http.StatusMethodNotAllowed || status == http.StatusOK
	switch {
	case status == http.StatusUnauthorized && settings.TitleKeyVariable == "":
		return "; no key was sent, since titleKeyVariable is empty"
	case isWrongPath && !strings.Contains(response.Request.URL.Path, "/v1") && !isAboutTheModel(body):
		return "; titleUrl usually ends in /v1, so try adding that"
	}
	return ""
}

// withoutKey covers for a server that quotes the key back.
func withoutKey(text, key string) string {
	const mask = "[key]"
	return strings.ReplaceAll(text, cmp.Or(key, mask), mask)
}
