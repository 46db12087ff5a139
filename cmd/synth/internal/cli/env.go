package cli

import (
	"os"
	"path/filepath"

	"github.com/joho/godotenv"

	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/text/utf8text"
)

// dotEnv maps the variables that .env files have set to those files.
type dotEnv map[string]string

// loadNearest reads the .env in dir, or else the nearest above it. The process's
// own variables win, and a later file wins over an earlier one.
func (e *dotEnv) loadNearest(dir string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	for {
		path := filepath.Join(dir, ".env")
		if info, err := os.Stat(path); err == nil && !info.IsDir() { // a Python environment may have this name
			return e.load(path)
		}
		if dir == filepath.Dir(dir) {
			return nil
		}
		dir = filepath.Dir(dir)
	}
}

func (e *dotEnv) load(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return console.Usage("Make it readable, or remove it.", "%v", err)
	}
	defer file.Close()
	values, err := godotenv.Parse(utf8text.Reader(file))
	if err != nil { // its message would quote keys
		return console.Usage("Write each line as NAME=value, close every quote, and begin other lines with #.", "%s cannot be read as variables", path)
	}
	if *e == nil {
		*e = dotEnv{}
	}
	for name, value := range values {
		if _, set := os.LookupEnv(name); name == "" || set && (*e)[name] == "" {
			continue
		}
		if err := os.Setenv(name, value); err != nil {
			return console.Usage("Remove that line.", "%s sets a variable that the system refuses", path)
		}
		(*e)[name] = path
	}
	return nil
}
