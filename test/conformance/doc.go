// Package conformance holds Heed's status against the real agents, in the
// situations where a status is most often wrong. The truth at each checkpoint
// comes from the scripted model and the agent's screen, never from Heed.
//
// Its tests are behind the build tag conformance: `make conformance` runs them
// and prints the table. AGENT, MODE and SITUATION narrow the run.
package conformance
