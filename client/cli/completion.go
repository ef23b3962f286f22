package cli

import (
	"io"
	"os"
)

// Each script passes `slipway complete` the words up to the cursor, and offers files if that
// prints nothing.
var completionScripts = map[string]string{
	"bash": `_slipway() {
	local words
	read -ra words <<<"${COMP_LINE:0:COMP_POINT}"
	[[ ${COMP_LINE:COMP_POINT-1:1} == " " ]] && words+=("")
	COMPREPLY=()
	while IFS= read -r word; do
		COMPREPLY+=("${word#*=}") # to bash, = starts a new word
	done < <("$1" complete "${words[@]:1}" 2>/dev/null)
}
complete -o default -F _slipway slipway
`,
	"zsh": `#compdef slipway
_slipway() {
	local -a found=(${(f)"$(${words[1]} complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
	if (( $#found )); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _slipway ]]; then _slipway; else compdef _slipway slipway; fi
`,
	"fish": `function __slipway_complete
	set -l words (commandline -opc)
	set -l current (commandline -ct)
	set -l found ($words[1] complete $words[2..] "$current" 2>/dev/null)
	if set -q found[1]
		printf '%s\n' $found
	else
		__fish_complete_path "$current"
	end
end
complete -c slipway -f -a '(__slipway_complete)'
`,
}

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (c *completionCommand) Help() string {
	return "In ~/.bashrc, or in ~/.zshrc after compinit: eval \"$(slipway completion SHELL)\". In fish: slipway completion fish | source"
}

func (c *completionCommand) Run() error {
	_, err := io.WriteString(os.Stdout, completionScripts[c.Shell])
	return err
}
