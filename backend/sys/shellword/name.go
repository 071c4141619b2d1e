package shellword

import "heed/backend/sys/lazyregexp"

var variableName = lazyregexp.New(`^[A-Za-z_][A-Za-z0-9_]*$`)

// IsVariableName reports whether a shell can set a variable of this name.
func IsVariableName(name string) bool { return variableName().MatchString(name) }
