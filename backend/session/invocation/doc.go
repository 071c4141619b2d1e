// Package invocation works out how an agent was started, and whether a shell would start it in
// the same way again. What it returns for storing holds no secret. It knows nothing of terminals.
//
// Its terms:
//
//   - A launcher is whatever stands between the shell and the agent: an alias, a function, a
//     script, or a program such as a sandbox.
//   - A wrapper is what a start-up file runs to give the user another shell than the terminal's own.
//   - Account variables are those that pick an agent's account, server or settings.
//   - A shell's definitions are its aliases, functions, unexported variables and limits.
//   - A doubt is a sentence for the user on why a line may not run as it did before. It is empty if there is none.
//   - To cite a line is to name it in a doubt, shortened and without secrets.
//
// An Observation of a live agent becomes a Plan, which gives the Start that is stored.
// A Start is later compared with the Environment of the shell that is to run it.
package invocation
