// Package titles checks auto-titles with real agents against the scripted model. Its tests need the build tag agents.
package titles
