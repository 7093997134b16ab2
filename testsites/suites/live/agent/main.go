// Command agent is all that a model sees of "make live": its task, its tools and their results.
package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
)

const usage = `usage:
  agent task               show the task and the tools
  agent call TOOL [JSON]   call one tool
  agent done [ANSWER]      end the task, and show the next one`

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(arguments []string) error {
	if len(arguments) == 0 {
		return fmt.Errorf("%s", usage)
	}
	body, err := json.Marshal(arguments)
	if err != nil {
		return err
	}
	port := cmp.Or(os.Getenv("LIVE_PORT"), "8790")
	response, err := http.Post("http://127.0.0.1:"+port, "application/json", bytes.NewReader(body))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	_, err = io.Copy(os.Stdout, response.Body)
	return err
}
