// Command empty is the floor for the start of a static Go program.
package main

func main() {}
