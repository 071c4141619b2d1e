// Package invocation works out how an agent was started, and whether a shell would
// start it in the same way again. What it returns holds no secret, and can be stored.
package invocation

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"heed/backend/status/agent"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/secret"
	"heed/backend/sys/shellword"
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
	// State holds fingerprints of the shell's other variables, its limits, and the aliases and functions of a line.
	// One is empty for a variable that was taken away. HasState is set if what was stored had all that its line reaches.
	State    map[string]string `json:"state,omitempty"`
	HasState bool              `json:"hasState,omitempty"`
	// Texts are those of the line's aliases, functions and scripts. They may hold secrets, so For leaves them out.
	Texts map[string]string `json:"texts,omitempty"`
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
		case value == "" || !Chooses(name) || !shellword.IsVariableName(name):
		case loginenv.MatchesAny(strings.Fields(openVariables), name) && !secret.Holds(name, value):
			variables[name] = Variable{Value: value}
		default:
			variables[name] = Variable{Fingerprint: fingerprint(pair)}
		}
	}
	return variables
}

// Describe reads an environment, and looks for the agents on its PATH.
func Describe(environ []string) *Environment { return describe(environ, func(*Environment) {}) }

// describe has more add to the description. It returns just the variables if that takes too long.
func describe(environ []string, more func(*Environment)) *Environment {
	variables := Variables(environ)
	found := make(chan *Environment, 1)
	go func() {
		described := &Environment{Variables: variables, Programs: findAgents(environ)}
		more(described)
		found <- described
	}()
	select {
	case described := <-found:
		return described
	case <-time.After(searchPatience):
		return &Environment{Variables: variables}
	}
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

// RestoreIn returns the command that gives a line the variables that it had, in a shell that is as present describes it, and
// the first difference that this cannot undo. Command is the agent's, or empty. If either shell is not known, there is neither.
func (e *Environment) RestoreIn(present *Environment, line, command string) (exports, difference string) {
	if e == nil || present == nil {
		return "", ""
	}
	var assignments, differences []string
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
	// Assignments in front of the line would reach only the first command of an alias, and no word that the shell expands.
	if len(assignments) > 0 {
		exports = "export " + strings.Join(assignments, " ") + "; "
	}
	return exports, cmp.Or(append(differences, e.stateDifference(present, line))...)
}
