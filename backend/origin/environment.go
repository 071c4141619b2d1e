// Package origin works out how an agent was started, and whether a shell would
// start it in the same way again. What it returns holds no secret, and can be stored.
package origin

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"heed/backend/agent"
	"heed/backend/loginenv"
	"heed/backend/secret"
	"heed/backend/shellword"
)

// Variables are listed by name, or with a * at one end.
const (
	// choosingVariables pick an agent's account, server or settings. Most agents can use several vendors' models, so they share a list.
	choosingVariables = `ANTHROPIC_* CLAUDE_* OPENAI_* CODEX_* GEMINI_* GOOGLE_* QWEN_* DASHSCOPE_* COPILOT_* GROK_* XAI_* OPENCODE_* PI_*
		OPENROUTER_* OLLAMA_* AZURE_* AWS_* CLOUDSDK_* CLOUD_ML_* VERTEX_* GH_TOKEN GH_HOST GH_CONFIG_DIR GITHUB_TOKEN
		*_API_KEY *_BASE_URL *_API_BASE *_PROXY *_proxy NODE_EXTRA_CA_CERTS SSL_CERT_FILE HOME XDG_CONFIG_HOME XDG_DATA_HOME`
	// openVariables are those whose values are known to be places, names or switches.
	openVariables = `*_DIR *HOME *_URL *_BASE *_ENDPOINT *_HOST *_PROXY *_proxy *_MODEL *_REGION *_LOCATION *_PROFILE *_PROJECT *_PROJECT_ID
		*_CONFIG *_FILE *_CERTS *_SANDBOX CLAUDE_CODE_USE_* GOOGLE_GENAI_USE_*`
)

// fingerprintBytes is enough to notice another key, and far too few to find one.
const fingerprintBytes = 2

// searchPatience keeps a folder on PATH that hangs from holding up a shell.
const searchPatience = time.Second

// Environment is what a shell contributes to an agent's account, server and launcher. It is part of a stored format.
type Environment struct {
	Variables map[string]Variable `json:"variables,omitempty"`
	// Programs holds where PATH finds each agent's command.
	Programs map[string]string `json:"programs,omitempty"`
}

// Variable has its Value or, if that may be a secret, only a Fingerprint.
type Variable struct {
	Value       string `json:"value,omitempty"`
	Fingerprint string `json:"fingerprint,omitempty"`
}

// Chooses reports whether a variable of this name picks an agent's account, server or settings.
func Chooses(name string) bool { return loginenv.MatchesAny(strings.Fields(choosingVariables), name) }

// Variables picks out and describes the variables that choose.
func Variables(environ []string) map[string]Variable {
	variables := map[string]Variable{}
	for _, pair := range loginenv.Clean(environ) {
		name, value, _ := strings.Cut(pair, "=")
		switch {
		case value == "" || !Chooses(name) || !isVariableName(name):
		case loginenv.MatchesAny(strings.Fields(openVariables), name) && !secret.Holds(name, value):
			variables[name] = Variable{Value: value}
		default:
			sum := sha256.Sum256([]byte(pair))
			variables[name] = Variable{Fingerprint: hex.EncodeToString(sum[:fingerprintBytes])}
		}
	}
	return variables
}

func isVariableName(name string) bool {
	return name != "" && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_") == ""
}

// Describe reads an environment, and looks for the agents on its PATH.
func Describe(environ []string) *Environment {
	described := &Environment{Variables: Variables(environ)}
	found := make(chan map[string]string, 1)
	go func() { found <- findAgents(environ) }()
	select {
	case described.Programs = <-found:
	case <-time.After(searchPatience):
	}
	return described
}

func findAgents(environ []string) map[string]string {
	programs := map[string]string{}
	for _, provider := range agent.All() {
		path, err := loginenv.LookPath(environ, provider.Command)
		if err != nil {
			continue
		}
		// Version managers give each shell a link of its own to one folder. The program's own link moves with every update.
		if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
			programs[provider.Command] = filepath.Join(folder, provider.Command)
		}
	}
	return programs
}

// restoreIn returns the assignments that give a command the variables that it had,
// in a shell that has the present ones, and the first difference that they cannot undo.
func (e *Environment) restoreIn(present *Environment, command string) (assignments []string, difference string) {
	var differences []string
	for _, name := range slices.Sorted(maps.Keys(e.Variables)) {
		had := e.Variables[name]
		switch has, isSet := present.Variables[name]; {
		case has == had:
		case had.Value != "":
			assignments = append(assignments, name+"="+shellword.Join(had.Value))
		case isSet:
			differences = append(differences, name+" had another value")
		default:
			differences = append(differences, name+" was set, and its value was not saved")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(present.Variables)) {
		if _, wasSet := e.Variables[name]; !wasSet {
			differences = append(differences, name+" was not set, and is set in this shell")
		}
	}
	if had := e.Programs[command]; had != "" && had != present.Programs[command] {
		differences = append(differences, "this shell does not find "+command+" at "+had)
	}
	if len(differences) == 0 {
		return assignments, ""
	}
	return assignments, differences[0]
}
