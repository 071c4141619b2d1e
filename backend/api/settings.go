package api

// Settings mirrors config.toml, whose keys are the JSON names.
type Settings struct {
	EnableTerminalAgentHooks bool `json:"enableTerminalAgentHooks"`
	// HooksExcept lists the agents that are left out.
	HooksExcept []string `json:"hooksExcept"`
	// HookFolders lists further config folders that get the hooks and the skill, each as AGENT:FOLDER.
	HookFolders      []string `json:"hookFolders"`
	EnableAgentSkill bool     `json:"enableAgentSkill"`

	Banners      bool `json:"banners"`
	Sound        bool `json:"sound"`
	DoNotDisturb bool `json:"doNotDisturb"`
	// RemindAfterSeconds of 0 turns the reminder off.
	RemindAfterSeconds int `json:"remindAfterSeconds"`
	// LongCommandSeconds of 0 announces no ordinary command.
	LongCommandSeconds int `json:"longCommandSeconds"`
	// NotifyCommand is a shell command that reads each Notification as JSON.
	NotifyCommand string `json:"notifyCommand"`

	// Shell is a program, perhaps with arguments; empty means the login shell.
	Shell          string `json:"shell"`
	Editor         string `json:"editor"`
	Scrollback     int    `json:"scrollback"`
	SaveScrollback bool   `json:"saveScrollback"`
	AutoResume     bool   `json:"autoResume"`
	// StandbyAfterSeconds of 0 turns standby off.
	StandbyAfterSeconds int `json:"standbyAfterSeconds"`

	// SaveHistory keeps each turn's prompt and reply, unless SaveScrollback is off.
	SaveHistory bool `json:"saveHistory"`
	// HistoryDays and HistoryMegabytes bound the history and the snapshots of past turns together.
	HistoryDays      int `json:"historyDays"`
	HistoryMegabytes int `json:"historyMegabytes"`

	// Theme is system, dark or light.
	Theme        string  `json:"theme"`
	DarkPalette  string  `json:"darkPalette"`
	LightPalette string  `json:"lightPalette"`
	FontFamily   string  `json:"fontFamily"`
	FontSize     float64 `json:"fontSize"`
	LineHeight   float64 `json:"lineHeight"`
	// CursorStyle is block, bar or underline.
	CursorStyle string `json:"cursorStyle"`
	CursorBlink bool   `json:"cursorBlink"`
	// Renderer is auto, webgl or dom.
	Renderer         string `json:"renderer"`
	CopyOnSelect     bool   `json:"copyOnSelect"`
	OptionAsMeta     bool   `json:"optionAsMeta"`
	SidebarCollapsed bool   `json:"sidebarCollapsed"`
	ReviewSideBySide bool   `json:"reviewSideBySide"`

	AutoTitle bool `json:"autoTitle"`
	// TitleProvider is claude or openai.
	TitleProvider string `json:"titleProvider"`
	TitleModel    string `json:"titleModel"`
	TitleURL      string `json:"titleUrl"`
	// TitleKeyVariable names the environment variable that holds the key.
	TitleKeyVariable string `json:"titleKeyVariable"`

	// TaskAgent names the launcher that the last task had.
	TaskAgent string `json:"taskAgent"`
	// DismissedHints lists the one-time offers that were answered.
	DismissedHints []string `json:"dismissedHints"`
	// Keys maps a command to its key, such as "Ctrl+Shift+T"; empty unbinds it.
	Keys map[string]string `json:"keys"`
	// Commands maps a name to a command line for "New task".
	Commands map[string]string `json:"commands"`
	// DarkColors and LightColors hold the user's own colours, which apply over the palette. Each is #rrggbb.
	DarkColors  map[string]string `json:"darkColors"`
	LightColors map[string]string `json:"lightColors"`
	// DarkImport and LightImport hold the palette "imported": its name, and colours like those above.
	DarkImport  map[string]string `json:"darkImport"`
	LightImport map[string]string `json:"lightImport"`
}
