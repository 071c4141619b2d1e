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
	"heed/backend/sys/lookup"
	"heed/backend/sys/secret"
	"heed/backend/sys/shellword"
)

// These list variables by name, or with a * at one end.
const (
	// accountVariables pick an agent's account, server or settings. Most agents can use several vendors' models, so they share a list.
	accountVariables = `ANTHROPIC_* CLAUDE_* OPENAI_* CODEX_* GEMINI_* GOOGLE_* QWEN_* DASHSCOPE_* COPILOT_* GROK_* XAI_* OPENCODE_* KILO_* PI_*
		KIMI_* CLINE_* OPENROUTER_* OLLAMA_* AZURE_* AWS_* CLOUDSDK_* CLOUD_ML_* VERTEX_* GH_TOKEN GH_HOST GH_CONFIG_DIR GITHUB_TOKEN
		*_API_KEY *_BASE_URL *_API_BASE *_PROXY *_proxy NODE_EXTRA_CA_CERTS SSL_CERT_FILE HOME XDG_CONFIG_HOME XDG_DATA_HOME`
	// publicVariables are those whose values are known to be places, names or switches, and so may be stored.
	publicVariables = `*_DIR *HOME *_URL *_BASE *_ENDPOINT *_HOST *_PROXY *_proxy *_MODEL *_REGION *_LOCATION *_PROFILE *_PROJECT *_PROJECT_ID
		*_CONFIG *_FILE *_CERTS *_SANDBOX CLAUDE_CODE_USE_* GOOGLE_GENAI_USE_*`
)

// fingerprintBytes is enough to notice another key, and far too few to find one.
const fingerprintBytes = 2

// searchTimeout keeps a folder on PATH that hangs from holding up a shell.
const searchTimeout = time.Second

// Environment is what a shell contributes to an agent's account, server and launcher. It is part of a stored format.
type Environment struct {
	Variables map[string]Variable `json:"variables,omitempty"`
	// Programs holds where PATH finds each agent's command.
	Programs map[string]string `json:"programs,omitempty"`
	// State holds fingerprints of the shell's other variables, its limits, and the aliases and functions of a line.
	// The fingerprint of a variable that was unset is empty.
	State map[string]string `json:"state,omitempty"`
	// HasState is set by For if State covers every definition that the line may use.
	HasState bool `json:"hasState,omitempty"`
	// Texts are those of the line's aliases, functions and scripts. They may hold secrets, so For leaves them out.
	Texts map[string]string `json:"texts,omitempty"`
}

// Variable has its Value or, if that may be a secret, only a Fingerprint.
type Variable struct {
	Value       string `json:"value,omitempty"`
	Fingerprint string `json:"fingerprint,omitempty"`
}

func isAccountVariable(name string) bool {
	return loginenv.MatchesAny(strings.Fields(accountVariables), name)
}

// Variables picks out and describes the account variables.
func Variables(environ []string) map[string]Variable {
	variables := map[string]Variable{}
	for _, pair := range loginenv.Clean(environ) {
		name, value, _ := strings.Cut(pair, "=")
		switch {
		case value == "" || !isAccountVariable(name) || !shellword.IsVariableName(name):
		case loginenv.MatchesAny(strings.Fields(publicVariables), name) && !secret.Holds(name, value):
			variables[name] = Variable{Value: value}
		default:
			variables[name] = Variable{Fingerprint: fingerprint(pair)}
		}
	}
	return variables
}

// Describe reads an environment, and looks for the agents on its PATH.
func Describe(environ []string) *Environment { return describe(environ, func(*Environment) {}) }

// describe calls more to add to the description. If the whole takes too long, it returns just the variables.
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
	case <-time.After(searchTimeout):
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
		if folder, err := lookup.RealPath(filepath.Dir(path)); err == nil {
			programs[provider.Command] = filepath.Join(folder, provider.Command)
		}
	}
	return programs
}

// RestoreIn compares the shell in which a line once ran with the present one. It returns an export command that
// gives the line its account variables back, and the first difference that this cannot undo.
// Command is the agent's program, or empty. If either shell is not known, both results are empty.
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
